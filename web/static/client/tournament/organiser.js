// What only a tournament's organiser can do: start its rounds, cancel it, remove a player or let one back, and take its records.

import { isShort } from "../game/clock.js";
import { call, post, request } from "../lib/api.js";
import { t, tc, tn } from "../lib/language.js";
import { download } from "../lib/navigation.js";
import { sentences } from "../lib/words.js";
import { Button, Folding, Panel } from "../ui/controls.js";
import { confirmThen } from "../ui/dialogs.js";
import { h } from "../ui/h.js";
import { isViewer, Name } from "./names.js";
import { isOver } from "./row.js";
import { plannedRounds } from "./words.js";

/** @import { Follower } from "./follower.js" */

/** @param {Api.Tournament} tournament */
const canManage = (tournament) => isViewer(tournament.organiser) && !isOver(tournament);

/** @param {{ follower: Follower }} props */
export function Organiser({ follower }) {
  const { tournament, removed } = follower.value;
  if (isViewer(tournament.organiser) && tournament.fairness.secret && tournament.round) return h(Records, { tournament });
  if (!canManage(tournament)) return null;
  const { status, format, round, rounds, pause, paused_until } = tournament;
  const isOpen = status === "open";
  const missing = tournament.min_players - tournament.players;
  const keepsItsTime = tournament.ranked && isShort(tournament);
  const start = () => post(`${follower.path}/start`).then(() => follower.reread());
  const callOff = () => call("DELETE", follower.path).then(() => follower.reread());
  const cancel = () => confirmThen(t("Cancel this tournament?"), t("No more games will start. Those in play are played out."), t("Cancel it"), callOff);
  const advice = sentences(
    missing > 0 && tn("It needs {count} more player.", "It needs {count} more players.", missing),
    plannedRounds(tournament),
    keepsItsTime && t("It is ranked, so it starts at its time and no sooner."),
    format === "swiss" ? t("Latecomers can join until more than half of the rounds are paired.") : t("Once it has started, nobody can join."),
  );
  const pace = pause ? t("Each round waits for you to start it.") : t("Each round starts by itself.");
  const hasRoundToStart = !isOpen && pause && round !== rounds;
  // The advice changes as players arrive, so it is under the buttons, where it cannot move them.
  return h(
    Panel,
    { title: t("Organiser") },
    h(
      "div.row",
      null,
      isOpen && !keepsItsTime && h(Button, { look: ".primary", action: missing <= 0 && start }, tc("tournament", "Start")),
      hasRoundToStart && h(Button, { look: ".primary", action: paused_until !== null && start }, t("Start round {round}", { round: round + 1 })),
      h(Button, { look: ".subtle", action: cancel }, t("Cancel the tournament")),
    ),
    h("p.quiet", null, isOpen ? advice : pace),
    removed.length > 0 && h(Folding, { title: t("Removed players"), look: ".removed", open: true }, h(Removed, { follower })),
  );
}

/** @param {{ follower: Follower }} props */
function Removed({ follower }) {
  const { removed, nameOf } = follower.value;
  const rows = removed.map((user) => {
    const readmit = () => post(`${follower.path}/readmit`, { username: user.username }).then(() => follower.reread());
    const button = h(Button, { look: ".small", label: t("Let back in: {name}", { name: nameOf(user) }), action: readmit }, t("Let back in"));
    return h("li", { key: user.id }, h(Name, { user, nameOf }), button);
  });
  return h("ul.rows", null, rows);
}

/** @param {{ tournament: Api.Tournament }} props */
function Records({ tournament: { id } }) {
  async function save() {
    // A signal of its own lifts the time limit, since the file can be very long.
    const response = await request(`/tournaments/${id}/records`, { signal: new AbortController().signal });
    download(`tournament-${id.slice(0, 8)}-records.json`, await response.blob());
  }
  return h(Panel, { title: t("Organiser") }, h("div.row", null, h(Button, { action: save }, t("Download all the records"))));
}

/** The button beside a player's name. @param {{ follower: Follower, user: Api.User, children: Content }} props */
export function Remove({ follower, user, children }) {
  const { tournament, nameOf } = follower.value;
  if (!canManage(tournament) || isViewer(user)) return null;
  const name = nameOf(user);
  const cost = sentences(
    tournament.round > 0 && t("They play out any live game, get no more, and lose their place in the standings."),
    t("They cannot join again unless you let them."),
  );
  const remove = () => post(`${follower.path}/leave`, { username: user.username }).then(() => follower.reread());
  const ask = () => confirmThen(t("Remove {name}?", { name }), cost, t("Remove"), remove);
  return h(Button, { look: ".small.subtle", label: t("Remove {name}", { name }), action: ask }, children);
}
