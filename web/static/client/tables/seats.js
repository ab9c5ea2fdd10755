// The seats of a table that is filling, and what the viewer can do there.

import { leaveTable } from "../alerts/waiting.js";
import { sessionUser } from "../lib/api.js";
import { t, tc } from "../lib/language.js";
import { go, signInPath } from "../lib/navigation.js";
import { present } from "../lib/present.js";
import { hidesUsername, seatNames, sharesSides, shownName } from "../lib/words.js";
import { Button, Panel } from "../ui/controls.js";
import { copyFrom, Field, Form } from "../ui/forms.js";
import { h } from "../ui/h.js";
import { useStore } from "../ui/hooks.js";
import { useRef } from "../vendor/hooks.js";
import { freeSeats, ownSeat, takeSeat, whyNoGuest } from "./seating.js";

const SEAT_LABELS = { open: tc("seat", "Free"), invited: t("Invited"), accepted: t("Seated"), declined: t("Declined") };

/** @param {Api.Invite} invite */
const leave = (invite) => leaveTable(invite.id).then(() => go("/"));
/** The host always has the first seat. @param {Api.Invite} invite */
const isHost = (invite) => ownSeat(invite)?.seat === 0;

/** @param {{ invite: Api.Invite, sitOn(side: number): unknown }} props */
function SeatList({ invite, sitOn }) {
  const { seats, status } = invite;
  const [names, mine] = [seatNames(seats), ownSeat(invite)];
  const hasTeams = sharesSides(seats) && seats.some(({ side }) => side !== seats[0].side);
  const mayMove = hasTeams && status === "pending" && !isHost(invite);
  const rows = seats.map((seat) => {
    const { user } = seat;
    // `seatNames` numbers namesakes. The username says which of them is which.
    const username = user && names[seat.seat] !== shownName(user) && hidesUsername(user) && user.username;
    const facts = [seat === mine && t("You"), username, hasTeams && t("Side {number}", { number: seat.side + 1 })].filter(Boolean);
    return h(
      "li",
      { key: seat.seat },
      h("span.two-lines", null, h("bdi", null, names[seat.seat]), facts.length > 0 && h("small", null, facts.join(" · "))),
      mayMove && seat.status === "open" && mine?.side !== seat.side && h(Button, { look: ".small", action: () => sitOn(seat.side) }, t("Sit here")),
      h("span.tag", { class: { lit: seat.status === "accepted" } }, SEAT_LABELS[seat.status]),
    );
  });
  return h("ol.rows", null, rows);
}

/** For somebody who has sat down. @param {{ invite: Api.Invite }} props */
function Seated({ invite }) {
  const link = useRef(/** @type {HTMLInputElement | null} */ (null));
  return [
    invite.quick && h("p.quiet", null, t("In quick match you add no random code of your own.")),
    !invite.quick &&
      freeSeats(invite).length > 0 &&
      h(
        "div.row",
        null,
        h("input.grow", { ref: link, readonly: true, value: invite.url, "aria-label": t("Invite link") }),
        h(Button, { look: ".primary", action: () => copyFrom(present(link.current)) }, t("Copy link")),
      ),
    h("div.row", null, h(Button, { action: () => leave(invite) }, isHost(invite) ? t("Cancel") : t("Leave"))),
  ];
}

/** For somebody who may yet sit down. @param {{ invite: Api.Invite, user: SessionUser | null, onName(name: string): void }} props */
function Standing({ invite, user, onName }) {
  const mine = ownSeat(invite);
  const hasAccount = user && !user.guest;
  const mayBeNamed = !mine && !hasAccount && invite.seats.some(({ status }) => status === "invited");
  const refusal = !mine && (!user || !freeSeats(invite).length) && whyNoGuest(invite);
  const signIn = mayBeNamed ? t("Invited by name? Sign in to take your own seat") : invite.ranked_only && !hasAccount && t("Sign in to join");
  return [
    signIn && h("a.way-in", { href: signInPath() }, signIn),
    // The form stays while there is no seat to take, so that it keeps its refusal and the name that was typed.
    h(
      Form,
      { submit: ({ name }) => takeSeat(invite, { name, replace: true }), onChange: ({ name }) => onName(name) },
      refusal && h("p", null, refusal),
      h(
        "div.stack",
        { hidden: Boolean(refusal) },
        !user && h(Field, { label: t("Your name"), help: t("Optional. You will play as a guest.") }, h("input", { name: "name", maxlength: 64 })),
        h("div.row", null, h("button.primary", null, t("Take a seat")), mine && h(Button, { action: () => leave(invite) }, t("Decline"))),
      ),
    ),
  ];
}

/** What the table is waiting for, or how it ended. @param {Api.Invite} invite */
function stateOf(invite) {
  const mine = ownSeat(invite);
  const declined = invite.seats.find(({ status }) => status === "declined");
  if (invite.status === "started") return t("This table is full, and its game has started.");
  if (invite.status === "expired") return t("This invite has expired.");
  if (invite.end_reason) return t("This table was cancelled, because it no longer fits the game's rules.");
  if (invite.status === "cancelled") return isHost(invite) ? t("You cancelled this table.") : t("The host cancelled this table.");
  if (declined && declined === mine) return t("You declined, so this game will not start.");
  if (declined) return t("{name} declined, so this game will not start.", { name: seatNames(invite.seats)[declined.seat] });
  if (mine?.status !== "accepted") return null;
  return invite.quick ? t("Looking for an opponent…") : t("The game starts when every seat is taken.");
}

/** @param {{ invite: Api.Invite }} props */
export function Seats({ invite }) {
  const user = useStore(sessionUser);
  const guestName = useRef(/** @type {string | undefined} */ (undefined));
  const pending = invite.status === "pending";
  const seated = ownSeat(invite)?.status === "accepted";
  return h(
    Panel,
    { title: t("Seats") },
    h(SeatList, { invite, sitOn: (side) => takeSeat(invite, { name: guestName.current, side, replace: true }) }),
    h("p.table-state", { role: "status", class: { waiting: pending, ended: !pending } }, stateOf(invite)),
    pending && seated && h(Seated, { invite }),
    pending && !seated && h(Standing, { invite, user, onName: (name) => (guestName.current = name) }),
    invite.game && !user && h("a.way-in", { href: signInPath() }, t("Sign in, if it is yours")),
    !pending && h("a.way-in", { href: "/" }, t("Find another game")),
  );
}
