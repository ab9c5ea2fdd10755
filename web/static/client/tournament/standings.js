// Who is in a tournament: the players before the start, and then the standings, with a round robin's crosstable.

import { t, tc, tn } from "../lib/language.js";
import { sentences } from "../lib/words.js";
import { Button, Panel } from "../ui/controls.js";
import { h } from "../ui/h.js";
import { isViewer, Name } from "./names.js";
import { Remove } from "./organiser.js";
import { gamePath } from "./pairings.js";
import { SIZES, score } from "./words.js";

/** @import { Follower, View } from "./follower.js" */

/** A wide screen puts the rows after this many in a second table, beside the first. */
const COLUMN = 20;
const WITHDRAWALS = { left: tc("entrant", "Left"), removed: tc("entrant", "Removed"), timed_out: tc("entrant", "Timed out") };

/** The rows that are loaded, and the viewer's own even if it is further down. @param {View} view */
const rowsOf = ({ standings: { rows }, own: { placing } }) => (placing && !rows.includes(placing) ? [...rows, placing] : rows);

/** @param {{ follower: Follower }} props */
const More = ({ follower }) => follower.value.standings.more && h(Button, { look: ".small", action: () => follower.showMore("standings") }, t("Show more"));

/** @param {{ follower: Follower }} props */
export function Players({ follower }) {
  const { tournament, nameOf } = follower.value;
  const count = sentences(tn("{count} joined.", "{count} joined.", tournament.players), t("It takes {fewest} to {most}.", SIZES[tournament.format]));
  const rows = rowsOf(follower.value).map(({ user }) =>
    h("li", { key: user.id, class: { own: isViewer(user) } }, h(Name, { user, nameOf }), h(Remove, { follower, user })),
  );
  return h(Panel, { title: t("Players") }, h("p.quiet", null, count), h("ol.entrants", null, rows), h(More, { follower }));
}

/** @param {{ follower: Follower }} props */
export function Standings({ follower }) {
  const rows = rowsOf(follower.value);
  const opponents = follower.value.tournament.format === "round_robin" ? rows.map(({ user }) => user) : [];
  const tables = Array.from({ length: Math.ceil(rows.length / COLUMN) }, (_, index) =>
    h(Table, { key: index, follower, rows: rows.slice(index * COLUMN, (index + 1) * COLUMN), opponents }),
  );
  return h(Panel, { title: t("Standings") }, h("div.sheets", { tabindex: 0, class: { cross: opponents.length } }, tables), h(More, { follower }));
}

/** Ranks can be shared, so a letter ties each column of the crosstable to its player's row. @param {number} index */
const letter = (index) => String.fromCodePoint(65 + index);

/** @param {{ follower: Follower, rows: Api.Placing[], opponents: Api.User[] }} props `opponents` are the crosstable's columns. */
function Table({ follower, rows, opponents }) {
  const { nameOf } = follower.value;
  const headings = [t("Rank"), t("Player"), tc("tournament", "Points"), t("Tie-break")].map((text) => h("th", { scope: "col" }, text));
  const columns = opponents.map((user, index) =>
    h("th.meeting", { key: user.id, scope: "col", title: nameOf(user), "aria-label": nameOf(user) }, letter(index)),
  );
  const lines = rows.map((placing) => h(Row, { key: placing.user.id, follower, placing, opponents }));
  return h("table.standings", null, h("thead", null, h("tr", null, headings, columns)), h("tbody", null, lines));
}

/** @param {{ follower: Follower, placing: Api.Placing, opponents: Api.User[] }} props */
function Row({ follower, placing: { rank, user, points, tiebreak, withdrawn }, opponents }) {
  const view = follower.value;
  const who = h(
    "div.who",
    null,
    opponents.length > 0 && h("span.letter.quiet", { "aria-hidden": true }, letter(opponents.indexOf(user))),
    h(Name, { user, nameOf: view.nameOf }),
    withdrawn && h("span.tag", null, WITHDRAWALS[withdrawn]),
    withdrawn !== "removed" && h(Remove, { follower, user }),
  );
  return h(
    "tr",
    { class: { own: isViewer(user) } },
    h("td.rank", null, rank),
    h("th", { scope: "row" }, who),
    h("td.points", null, score(points)),
    h("td.quiet", null, score(tiebreak)),
    opponents.map((opponent) => h(Meeting, { key: opponent.id, view, user, opponent })),
  );
}

/** A cell of the crosstable: what `user` scored against `opponent`. @param {{ view: View, user: Api.User, opponent: Api.User }} props */
function Meeting({ view: { tournament, pairings, nameOf }, user, opponent }) {
  if (user === opponent) return h("td.meeting.self");
  const pairing = pairings.rows.find(({ players }) => [user, opponent].every(({ id }) => players.some((player) => player.id === id)));
  if (!pairing) return h("td.meeting");
  const points = pairing.points?.[pairing.players.findIndex(({ id }) => id === user.id)];
  const values = { points: points === undefined ? "…" : score(points), name: nameOf(opponent), round: pairing.round };
  const title = pairing.points ? t("{points} against {name}, round {round}", values) : t("Playing against {name}, round {round}", values);
  const href = gamePath(tournament, pairing);
  return h("td.meeting", { class: { win: points === 1 } }, h(href ? "a" : "span", { href, title, "aria-label": href && title }, values.points));
}
