// Tables that are still filling, as rows of a list.

import { leaveTable } from "../alerts/waiting.js";
import { session } from "../lib/api.js";
import { rich, t, tn } from "../lib/language.js";
import { signInPath } from "../lib/navigation.js";
import { Button } from "../ui/controls.js";
import { h } from "../ui/h.js";
import { company } from "./game-list.js";
import { kindName } from "./kinds.js";
import { freeSeats, hostName, ownSeat, takeSeat } from "./seating.js";
import { briefTerms } from "./terms.js";

/** @typedef {{ invite: Api.Invite, kinds: Api.Rules[] }} RowProps */

/** @param {RowProps & { sentence: string, children: Content }} props `sentence` has places for the game, the host or the players. */
function Row({ invite, kinds, sentence, children }) {
  const title = rich(sentence, {
    game: h("b", null, kindName(invite, kinds)),
    host: h("bdi", null, hostName(invite)),
    players: h("bdi", null, company(invite.seats, session.user())),
  });
  const link = h("a.two-lines", { href: `/invites/${invite.id}` }, title, h("small", null, briefTerms(invite)));
  return h("li.table-row", null, link, h("span.row", null, children));
}

/** A table at which the player has a seat, or is asked to take one. @param {RowProps & { onChange(): unknown }} props */
export function InviteRow({ invite, kinds, onChange }) {
  if (invite.host.id === session.user()?.id) {
    const sentence = company(invite.seats, invite.host) ? t("{game} with {players}") : t("{game} at your table");
    return h(Row, { invite, kinds, sentence }, h("span.tag", null, t("Filling")));
  }
  const answers = [
    h(Button, { look: ".small.primary", action: () => takeSeat(invite) }, t("Accept")),
    h(Button, { look: ".small", action: () => leaveTable(invite.id).then(onChange) }, t("Decline")),
  ];
  return h(Row, { invite, kinds, sentence: t("{game} from {host}") }, ownSeat(invite)?.status === "invited" ? answers : h("span.tag", null, t("Filling")));
}

/** A public table with a free seat. @param {RowProps} props */
export function OpenTableRow({ invite, kinds }) {
  const sentence = tn("{game} at {host}'s table, {count} free seat", "{game} at {host}'s table, {count} free seats", freeSeats(invite).length);
  const needsAccount = invite.ranked_only && (session.user()?.guest ?? true);
  return h(
    Row,
    { invite, kinds, sentence },
    needsAccount ? h("a.way-in", { href: signInPath() }, t("Sign in to join")) : h(Button, { look: ".small", action: () => takeSeat(invite) }, t("Join")),
  );
}
