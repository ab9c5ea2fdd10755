// Who is in a tournament: the players before the start, and then the standings, with a round robin's crosstable.

import { t, tc, tn } from "../lib/language.js";
import { sentences } from "../lib/words.js";
import { Button, Panel } from "../ui/controls.js";
import { h } from "../ui/h.js";
import { isViewer, Name } from "./names.js";
import { Remove } from "./organiser.js";
import { gamePath } from "./pairings.js";
import { showResults } from "./results.js";
import { remarks, score } from "./words.js";

/** @import { Follower, View } from "./follower.js" */

/** A wide screen puts the rows after this many in a second table, beside the first. */
const COLUMN = 20;
/** A cell of the crosstable has no room for the word. */
const VOIDED = "∅";
const STATUSES = {
  playing: "",
  left: tc("entrant", "Left"),
  withdrawn: tc("entrant", "Timed out"),
  removed: tc("entrant", "Removed"),
  banned: tc("entrant", "Banned"),
  out: tc("entrant", "Out"),
};

/** The rows that are loaded, and the viewer's own even if it is further down. @param {View} view */
const rowsOf = ({ standings: { rows }, own: { placing } }) => (placing && !rows.includes(placing) ? [...rows, placing] : rows);

/** @param {{ follower: Follower }} props */
const More = ({ follower }) => follower.value.standings.more && h(Button, { look: ".small", action: () => follower.showMore("standings") }, t("Show more"));

/** @param {{ follower: Follower }} props */
export function Players({ follower }) {
  const { tournament, nameOf } = follower.value;
  const { players, min_players: fewest, max_players: most } = tournament;
  const count = sentences(tn("{count} joined.", "{count} joined.", players), t("It takes {fewest} to {most}.", { fewest, most }));
  const rows = rowsOf(follower.value).map(({ user }) =>
    h("li", { key: user.id, class: { own: isViewer(user) } }, h(Name, { user, nameOf }), h(Remove, { follower, user }, t("Remove"))),
  );
  return h(Panel, { title: t("Players") }, h("p.quiet", null, count), h("ol.entrants", null, rows), h(More, { follower }));
}

/** @param {{ follower: Follower }} props */
export function Standings({ follower }) {
  const rows = rowsOf(follower.value);
  const { tournament, chart } = follower.value;
  const opponents = tournament.format === "round_robin" && chart ? rows.map(({ user }) => user) : [];
  const tables = Array.from({ length: Math.ceil(rows.length / COLUMN) }, (_, index) =>
    h(Table, { key: index, follower, rows: rows.slice(index * COLUMN, (index + 1) * COLUMN), opponents }),
  );
  const key = sentences(
    opponents.length > 0 && chart?.rows.some(({ status }) => status === "voided") && t("{mark} Voided.", { mark: VOIDED }),
    tournament.format !== "knockout" && rows.some(({ counted }) => !counted) && t("What is struck out does not count, because that player played too little."),
  );
  return h(
    Panel,
    { title: t("Standings") },
    h("div.sheets", { tabindex: 0, class: { cross: opponents.length } }, tables),
    key && h("small", null, key),
    h(More, { follower }),
  );
}

/** Ranks can be shared, so a letter ties each column of the crosstable to its player's row. @param {number} index */
const letter = (index) => String.fromCodePoint(65 + index);

/** @param {{ follower: Follower, rows: Api.Placing[], opponents: Api.User[] }} props `opponents` are the crosstable's columns. */
function Table({ follower, rows, opponents }) {
  const { tournament, nameOf } = follower.value;
  const scores = tournament.format === "knockout" ? [] : [tc("tournament", "Points"), t("Tie-break")];
  const headings = [t("Rank"), t("Player"), ...scores].map((text) => h("th", { scope: "col" }, text));
  const columns = opponents.map((user, index) =>
    h("th.meeting", { key: user.id, scope: "col", title: nameOf(user), "aria-label": nameOf(user) }, letter(index)),
  );
  const lines = rows.map((placing) => h(Row, { key: placing.user.id, follower, placing, opponents }));
  return h("table.standings", null, h("thead", null, h("tr", null, headings, columns)), h("tbody", null, lines));
}

/** @param {{ follower: Follower, placing: Api.Placing, opponents: Api.User[] }} props */
function Row({ follower, placing, opponents }) {
  const view = follower.value;
  const { tournament, nameOf } = view;
  const { rank, user, points, tiebreak, by_tiebreak, status, late, counted } = placing;
  const tag = STATUSES[status] || (late && tc("entrant", "Joined late"));
  const who = h(
    "div.who",
    null,
    opponents.length > 0 && h("span.letter.quiet", { "aria-hidden": true }, letter(opponents.indexOf(user))),
    h(Button, { look: ".opener", action: () => showResults(follower, placing) }, h(Name, { user, nameOf }), tag && h("span.tag", null, tag)),
    status !== "removed" && status !== "banned" && h(Remove, { follower, user }, "×"),
  );
  return h(
    "tr",
    { class: { own: isViewer(user) } },
    h("td.rank", null, rank ?? "–"),
    h("th", { scope: "row" }, who),
    tournament.format !== "knockout" && [
      h("td.points", { class: { uncounted: !counted } }, score(points, tournament)),
      h("td", { class: { quiet: !by_tiebreak } }, score(tiebreak, tournament)),
    ],
    opponents.map((opponent) => h(Meeting, { key: opponent.id, view, user, opponent })),
  );
}

/** A cell of the crosstable: what `user` scored against `opponent`. @param {{ view: View, user: Api.User, opponent: Api.User }} props */
function Meeting({ view: { tournament, chart, nameOf }, user, opponent }) {
  if (user === opponent) return h("td.meeting.self");
  const pairing = chart?.rows.find(({ players }) => [user, opponent].every(({ id }) => players.some((player) => player.id === id)));
  if (!pairing || pairing.status === "cancelled") return h("td.meeting");
  const won = pairing.points?.[pairing.players.findIndex(({ id }) => id === user.id)];
  const values = { points: won === undefined ? "…" : score(won, tournament), name: nameOf(opponent), round: pairing.round };
  const isVoided = pairing.status === "voided";
  const scored = pairing.points ? t("{points} against {name}, round {round}", values) : t("Playing against {name}, round {round}", values);
  const title = [isVoided ? t("Voided against {name}, round {round}", values) : scored, ...remarks(pairing, tournament)].join(" · ");
  const href = gamePath(tournament, pairing.game);
  return h(
    "td.meeting",
    { class: { win: won === 1, uncounted: !pairing.counted } },
    h(href ? "a" : "span", { href, title, "aria-label": href && title }, isVoided ? VOIDED : values.points),
  );
}
