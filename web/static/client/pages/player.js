import { FriendButton } from "../friends/button.js";
import { get, session } from "../lib/api.js";
import { number, t, tn } from "../lib/language.js";
import { hidesUsername, shownName } from "../lib/words.js";
import { GameList } from "../tables/game-list.js";
import { loadKinds } from "../tables/kinds.js";
import { Conduct, canReport } from "../ui/conduct.js";
import { Panel } from "../ui/controls.js";
import { h } from "../ui/h.js";
import { useTitle } from "../ui/hooks.js";

const [WIDTH, HEIGHT, LEFT, MARGIN] = [320, 140, 40, 12];

/** @param {PageData} parameters */
export async function load({ username }) {
  const path = /** @type {const} */ (`/users/${encodeURIComponent(username)}`);
  const [stats, kinds, met] = await Promise.all([get(`${path}/stats`), loadKinds(), session.user() && get(`${path}/head-to-head`)]);
  return { path, user: stats.user, records: stats.kinds, kinds, met };
}

/** @param {{ history: Api.RatingPoint[] }} props */
function RatingChart({ history }) {
  const ratings = [history[0].rating - history[0].change, ...history.map((point) => point.rating)];
  const low = Math.floor(Math.min(...ratings) / 50) * 50;
  const high = Math.max(low + 50, Math.ceil(Math.max(...ratings) / 50) * 50);
  /** @param {number} index */
  const x = (index) => LEFT + ((WIDTH - LEFT - MARGIN) * index) / history.length;
  /** @param {number} rating */
  const y = (rating) => HEIGHT - MARGIN - ((HEIGHT - 2 * MARGIN) * (rating - low)) / (high - low);
  /** @param {number} rating */
  const gridLine = (rating) => [
    h("line", { x1: LEFT, x2: WIDTH - MARGIN, y1: y(rating), y2: y(rating) }),
    h("text", { x: LEFT - 6, y: y(rating) + 4 }, number(rating)),
  ];
  const ends = { first: number(ratings[0]), last: number(ratings[history.length]) };
  const label = tn(
    "Rating over the last {count} game, from {first} to {last}.",
    "Rating over the last {count} games, from {first} to {last}.",
    history.length,
    ends,
  );
  return [
    h(
      "svg.chart",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
      [low, (low + high) / 2, high].map(gridLine),
      h("polyline", { points: ratings.map((rating, index) => `${x(index)},${y(rating)}`).join(" ") }),
      h("circle", { cx: x(history.length), cy: y(ratings[history.length]), r: 4 }),
    ),
    h("p.quiet", null, label),
  ];
}

/** A player's ranked games of one kind. @param {{ title: string, record: Api.Schemas["KindStats"] }} props */
function RecordPanel({ title, record: { played, wins, best_score, rating, history } }) {
  if (!played) return h(Panel, { title }, h("p.quiet", null, t("No ranked games yet.")));
  /** @param {string} label @param {number | null} value */
  const tile = (label, value) => value !== null && h("div", null, h("dt.quiet", null, label), h("dd.figure", null, number(value)));
  return h(
    Panel,
    { title },
    h("dl.tiles", null, tile(t("Rating"), rating), tile(t("Played"), played), tile(t("Wins"), wins), tile(t("Best"), best_score)),
    history.length > 0 && h(RatingChart, { history }),
  );
}

/** @param {Awaited<ReturnType<typeof load>>} props */
export default function PlayerPage({ path, user, records, kinds, met }) {
  const name = shownName(user);
  useTitle(name);
  const hasMet = met && met.wins + met.losses + met.ties > 0;
  return [
    h(
      "div.row.apart",
      null,
      h("div", null, h("h1", null, h("bdi", null, name)), hidesUsername(user) && h("p.quiet", null, user.username)),
      canReport(user) && h("div.row", null, h(FriendButton, { user }), h(Conduct, { user })),
    ),
    hasMet && h("p", null, t("Your record against {name}: {wins} won, {losses} lost, {ties} tied.", { name, ...met })),
    h(
      "div.columns",
      null,
      kinds.map(({ kind, name: title }) => h(RecordPanel, { key: kind, title, record: records[kind] })),
    ),
    h(Panel, { title: t("Games") }, h(GameList, { path: `${path}/games`, kinds, player: user, empty: t("No public games, and none with you.") })),
  ];
}
