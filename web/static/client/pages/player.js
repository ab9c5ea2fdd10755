import { get, session } from "../lib/api.js";
import { conductButtons } from "../lib/conduct.js";
import { h, show } from "../lib/dom.js";
import { gameList } from "../lib/game-list.js";
import { hidesUsername, plural, shownName } from "../lib/old-words.js";
import { panel, setTitle } from "../lib/ui.js";

const [WIDTH, HEIGHT, LEFT, MARGIN] = [320, 140, 40, 12];

/** @param {Api.RatingPoint[]} history */
function ratingChart(history) {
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
    h("text", { x: LEFT - 6, y: y(rating) + 4 }, rating),
  ];
  const label = `Rating over the last ${plural(history.length, "game")}, from ${ratings[0]} to ${ratings.at(-1)}`;
  return [
    h(
      "svg.chart",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
      [low, (low + high) / 2, high].map(gridLine),
      h("polyline", { points: ratings.map((rating, index) => `${x(index)},${y(rating)}`).join(" ") }),
      h("circle", { cx: x(history.length), cy: y(ratings[history.length]), r: 4 }),
    ),
    h("p.quiet", null, `${label}.`),
  ];
}

/** @param {HTMLElement} main @param {PageData} data */
export default async function playerPage(main, { username }) {
  const path = /** @type {const} */ (`/users/${encodeURIComponent(username)}`);
  const [{ user, kinds }, rules, met] = await Promise.all([get(`${path}/stats`), get("/rules"), session.user() && get(`${path}/head-to-head`)]);
  const against =
    met && met.wins + met.losses + met.ties > 0 && `Your record against ${shownName(user)}: ${met.wins} won, ${met.losses} lost, ${met.ties} tied.`;

  /** @param {Api.Rules} rules */
  function record({ kind, name }) {
    const { played, wins, best_score: best, rating, history } = kinds[kind];
    if (!played) return panel(name, h("p.quiet", null, "No ranked games yet."));
    const figures = Object.entries({ Rating: rating, Played: played, Wins: wins, Best: best }).filter(([, value]) => value !== null);
    const tiles = figures.map(([label, value]) => h("div", null, h("dt.quiet", null, label), h("dd.figure", null, value)));
    return panel(name, h("dl.tiles", null, tiles), ratingChart(history));
  }

  setTitle(shownName(user));
  show(
    main,
    h(
      "div.row.heading",
      null,
      h("h1", null, shownName(user)),
      hidesUsername(user) && h("span.tag", null, user.username),
      h("div.row.controls", null, conductButtons(user)),
    ),
    against && h("p", null, against),
    h("div.columns", null, rules.results.reverse().map(record)),
    panel("Games", gameList(`${path}/games`, rules.results, { player: user, empty: "No public games, and none with you." })),
  );
}
