// What only a tournament's organiser can do: start it, cancel it and remove a player.

import { isShort } from "../game/clock.js";
import { call, post } from "../lib/api.js";
import { t, tc, tn } from "../lib/language.js";
import { sentences } from "../lib/words.js";
import { Button, Panel } from "../ui/controls.js";
import { confirmThen } from "../ui/dialogs.js";
import { h } from "../ui/h.js";
import { isViewer } from "./names.js";
import { isOver } from "./row.js";
import { SIZES } from "./words.js";

/** @import { Follower } from "./follower.js" */

/** @param {Api.Tournament} tournament */
const canManage = (tournament) => isViewer(tournament.organiser) && !isOver(tournament);

/** @param {{ follower: Follower }} props */
export function Organiser({ follower }) {
  const { tournament } = follower.value;
  if (!canManage(tournament)) return null;
  const isOpen = tournament.status === "open";
  const missing = SIZES[tournament.format].fewest - tournament.players;
  const keepsItsTime = tournament.ranked && isShort(tournament);
  const start = () => post(`${follower.path}/start`).then(() => follower.reread());
  const callOff = () => call("DELETE", follower.path).then(() => follower.reread());
  const cancel = () => confirmThen(t("Cancel this tournament?"), t("No more games will start. Those in play are played out."), t("Cancel it"), callOff);
  const advice = sentences(
    missing > 0 && tn("It needs {count} more player.", "It needs {count} more players.", missing),
    keepsItsTime ? t("It is ranked, so it starts at its time and no sooner.") : t("Once it has started, nobody can join."),
  );
  // The advice changes as players arrive, so it is under the buttons, where it cannot move them.
  return h(
    Panel,
    { title: t("Organiser") },
    h(
      "div.row",
      null,
      isOpen && !keepsItsTime && h(Button, { look: ".primary", action: missing <= 0 && start }, tc("tournament", "Start")),
      h(Button, { look: ".subtle", action: cancel }, t("Cancel the tournament")),
    ),
    h("p.quiet", null, isOpen ? advice : t("Each round starts by itself.")),
  );
}

/** The button beside a player's name. @param {{ follower: Follower, user: Api.User }} props */
export function Remove({ follower, user }) {
  const { tournament, nameOf } = follower.value;
  if (!canManage(tournament) || isViewer(user)) return null;
  const name = nameOf(user);
  const cost = tournament.round ? t("They play out any live game, and get no more. Their results stand.") : t("They can join again, unless you block them.");
  const remove = () => post(`${follower.path}/leave`, { username: user.username }).then(() => follower.reread());
  const ask = () => confirmThen(t("Remove {name}?", { name }), cost, t("Remove"), remove);
  return h(Button, { look: ".small.subtle", label: t("Remove {name}", { name }), action: ask }, t("Remove"));
}
