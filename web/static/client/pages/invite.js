import { loadBoard } from "../game/boards.js";
import { Seal } from "../game/seal.js";
import { ApiError, get } from "../lib/api.js";
import { rich, t } from "../lib/language.js";
import { follow } from "../lib/link.js";
import { showConnection } from "../lib/messages.js";
import { enter } from "../lib/tables.js";
import { sentences } from "../lib/words.js";
import { Art } from "../tables/art.js";
import { loadKinds, rulesOf } from "../tables/kinds.js";
import { freeSeats, hostName, ownSeat } from "../tables/seating.js";
import { Seats } from "../tables/seats.js";
import { clockSentence, rankingSentence } from "../tables/terms.js";
import { LoadFailure } from "../ui/controls.js";
import { h } from "../ui/h.js";
import { useLoad, useNotices, useTitle } from "../ui/hooks.js";
import { useLayoutEffect } from "../vendor/hooks.js";

/** Reads the invite, or goes on to its game if that has started and the viewer may see it. @param {string} id */
async function loadInvite(id) {
  const invite = await get(`/invites/${id}`);
  return invite.game && (ownSeat(invite) || invite.public) ? enter(invite, { replace: true }) : invite;
}

/** @param {PageData} parameters */
export async function load({ id }) {
  const [first, kinds] = await Promise.all([loadInvite(id), loadKinds()]);
  const rules = (await rulesOf(first, kinds)) ?? kinds.find(({ kind }) => kind === first.kind);
  if (!rules) throw new Error(t("The rules of {kind} are not installed now.", { kind: first.kind }));
  return { first, rules, board: await loadBoard(rules) };
}

/** @param {Awaited<ReturnType<typeof load>>} props */
export default function InvitePage({ first, rules, board }) {
  const { data, error, reload } = useLoad(() => loadInvite(first.id), first);
  const invite = data ?? first;
  useTitle(t("{game} table", { game: rules.name }));
  useLayoutEffect(() => follow({ subject: "invite", id: first.id, onChange: reload }), []);
  // A player's own notices are not paced, and reach a hidden tab too.
  useNotices({ onOpen: reload, onNotice: reload });

  const serverIsAway = error instanceof ApiError && error.temporary;
  useLayoutEffect(() => {
    if (!serverIsAway) return;
    showConnection(false);
    return () => showConnection(true);
  }, [serverIsAway]);

  const guestsMaySit = !invite.ranked_only && freeSeats(invite).length > 0;
  const names = { game: rules.name, host: hostName(invite) };
  const aboutSeal = t("Seal {seal}: the fingerprint of the secret that fixes this game's luck. The game will show the same one.");
  return h(
    "div.narrow.stack.steady",
    null,
    h(Art, { board }),
    h("h1", null, invite.quick ? t("Quick match: {game}", names) : t("{game} at {host}'s table", names)),
    // A board may not know options that its rules have dropped.
    h("p.quiet", null, sentences(...(invite.end_reason ? [] : board.terms(invite.options)), clockSentence(invite), rankingSentence(invite, guestsMaySit))),
    h(Seats, { invite }),
    error && !serverIsAway && h(LoadFailure, { sentence: t("This table could not be loaded."), error, retry: reload }),
    h("p.quiet.footnote", null, rich(aboutSeal, { seal: h(Seal, { commitment: invite.commitment }) })),
  );
}
