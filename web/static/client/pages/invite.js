import { loadBoard } from "../game/boards.js";
import { seal } from "../game/seal.js";
import { call, get, session } from "../lib/api.js";
import { coalesced } from "../lib/coalesced.js";
import { find, h, show } from "../lib/dom.js";
import { hear } from "../lib/link.js";
import { duration, seatNames, sharesSides, shownName } from "../lib/old-words.js";
import { present } from "../lib/present.js";
import { rankingOf } from "../lib/ranking.js";
import { accept, enter } from "../lib/tables.js";
import { button, copyFrom, field, form, go, panel, setTitle } from "../lib/ui.js";

const POLL_MS = 2000;
const SEAT_LABELS = { open: "Free", invited: "Invited", accepted: "Seated", declined: "Declined" };
const ENDINGS = {
  started: "This table is full, and its game has started.",
  declined: "Somebody declined, so this game will not start.",
  cancelled: "The host cancelled this table.",
  expired: "This invite has expired.",
};

/** @param {HTMLElement} main @param {PageData} data */
export default async function invitePage(main, { id }) {
  const path = /** @type {const} */ (`/invites/${id}`);
  const [first, kinds] = await Promise.all([get(path), get("/rules")]);
  if (!kinds.results.some(({ kind }) => kind === first.kind)) throw new Error(`The rules of ${first.kind} are not installed now.`);
  const rules = present(kinds.results.find((item) => item.kind === first.kind));
  const board = await loadBoard(rules);
  let filling = true;

  const copy = () => copyFrom(/** @type {HTMLInputElement} */ (find("input[readonly]")), "The link");

  /** @param {Api.Invite} invite @param {Api.InviteSeat | undefined} mine */
  function choices(invite, mine) {
    const hosting = invite.host.id === session.user()?.id;
    /** @param {string} label */
    const leave = (label) => button("", () => call("DELETE", path).then(() => go("/")), null, label);
    const free = invite.seats.some((seat) => seat.status === "open");
    if (mine?.status === "accepted") {
      const link = h(
        "div.row",
        null,
        h("input.grow", { readonly: true, value: invite.url, "aria-label": "Invite link" }),
        button(".primary", copy, null, "Copy link"),
      );
      return [
        h("p.waiting", { role: "status" }, invite.quick ? "Looking for an opponent…" : "The game starts when every seat is taken."),
        invite.quick ? h("p.quiet", null, `In quick match you add no code of your own to the ${board.drawn}.`) : free && link,
        h("div.row", null, leave(hosting ? "Cancel" : "Leave")),
      ];
    }
    if (!mine && !free) return h("p", null, "There is no free seat at this table.");
    if (invite.ranked_only && !session.user()) return h("p", null, "This table is for a ranked game. Sign in to take a seat.");
    return form(
      async ({ name }) => enter(await accept(invite, name), { replace: true }),
      !session.user() && field("Your name", h("input", { name: "name", maxlength: 64 }), "Optional. You will play as a guest."),
      h("div.row", null, h("button.primary", null, "Take a seat"), mine && leave("Decline")),
    );
  }

  /** @param {Api.Invite} invite */
  function draw(invite) {
    filling = invite.status === "pending";
    const mine = invite.seats.find((seat) => seat.user && seat.user.id === session.user()?.id);
    if (invite.game && (mine || invite.public)) return enter(invite, { replace: true });
    const names = seatNames(invite.seats);
    const teams = sharesSides(invite.seats) && invite.seats.some(({ side }) => side !== invite.seats[0].side);
    /** @param {Api.InviteSeat} seat */
    const mayTake = (seat) => teams && filling && seat.status === "open" && mine?.seat !== 0 && mine?.side !== seat.side;
    /** @param {number} side */
    const sitOn = async (side) => enter(await accept(invite, undefined, side), { replace: true });
    const guestsMaySit = !invite.ranked_only && invite.seats.some((seat) => seat.status === "open");
    const clock = invite.turn_seconds ? `Time for a move: ${duration(invite.turn_seconds)}.` : "There is no clock.";
    show(
      main,
      h(
        "div.narrow.stack",
        null,
        h("div.felt.art", { "aria-hidden": true }, board.art()),
        h("h1", null, invite.quick ? `Quick match: ${rules.name}` : `${rules.name} at ${shownName(invite.host)}'s table`),
        h("p.quiet", null, [...board.terms(invite.options), clock, rankingOf(invite, guestsMaySit)].join(" ")),
        panel(
          "Seats",
          h(
            "ol.rows",
            null,
            invite.seats.map((seat) =>
              h(
                "li",
                null,
                h("span.name.grow", null, names[seat.seat]),
                teams && h("span.quiet", null, `Side ${seat.side + 1}`),
                mayTake(seat) && button(".small", () => sitOn(seat.side), null, "Sit here"),
                h("span.tag", { class: { lit: seat.status === "accepted" } }, SEAT_LABELS[seat.status]),
              ),
            ),
          ),
          invite.status === "pending" ? choices(invite, mine) : h("p", { role: "status" }, ENDINGS[invite.status]),
        ),
        h(
          "p.quiet.footnote",
          null,
          "Seal ",
          seal(invite.commitment),
          `: the fingerprint of the secret that fixes the ${board.drawn}. The game will show the same one.`,
        ),
      ),
    );
  }

  setTitle(`${rules.name} table`);
  await draw(first);
  const refresh = coalesced(async () => draw(await get(path)));
  hear({ onOpen: refresh, onNotice: refresh });
  // Notices reach only those who have a seat: not a visitor, nor somebody who has just lost theirs.
  setInterval(() => filling && !document.hidden && refresh(), POLL_MS);
}
