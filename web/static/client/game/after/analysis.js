// Luck against skill: for each seat a sum, a chart of the game's course, and the mistakes.

import { number, percent, t, tn } from "../../lib/language.js";
import { isYou, nameOf, sentences, signed } from "../../lib/words.js";
import { Folding } from "../../ui/controls.js";
import { h } from "../../ui/h.js";
import { ledger, mistakesOf, scaleOf } from "./ledger.js";

/** @import { Story } from "../story.js" */
/** @typedef {{ analysis: Api.Analysis, story: Story, seat: number, follow(link: string): void }} Report */

const MISTAKES_OPEN = 3;
const PLOT = { left: 40, right: 292, top: 10, bottom: 110 };

/** The fragment that opens the replay at a mistake. @param {Api.Decision} decision */
export const linkTo = ({ seq }) => `#move-${seq}`;
/** @param {Api.Analysis} analysis */
const suffixOf = ({ unit }) => (unit === "points" ? "" : "%");

/** The action that was chosen and the better one, in the board's words. @param {Api.Decision} decision @param {number} seat @param {Story} story */
export function choicesOf({ seq, chosen, best }, seat, story) {
  const [made, better] = [chosen, best].map((action) => story.board.describe(action, story.moments[story.before(seq)].state, seat));
  return { made, better: better.toLowerCase() };
}

/** @param {Report} props */
function Sum({ analysis, story, seat }) {
  const { start, changes, result } = ledger(analysis, seat, story.names, story.ending);
  /** @param {string} label @param {string} figure */
  const row = (label, figure) => h("tr", null, h("th", { scope: "row" }, label), h("td", null, figure + suffixOf(analysis)));
  const rows = changes.map(({ label, tenths }) => row(label, signed(tenths / 10, 1)));
  return h(
    "table.ledger",
    null,
    h("tbody", null, row(start.label, number(start.tenths / 10, 1)), rows),
    h("tfoot", null, row(result.label, `= ${number(result.tenths / 10, 1)}`)),
  );
}

/** @param {string} name @param {boolean} inPoints */
function chartTitle(name, inPoints) {
  if (isYou(name)) return inPoints ? t("Your expected score, move by move") : t("Your chance to win, move by move");
  return inPoints ? t("{name}'s expected score, move by move", { name }) : t("{name}'s chance to win, move by move", { name });
}

/** @param {Report} props */
function Chart({ analysis, story, seat }) {
  const { unit, seats } = analysis;
  const inPoints = unit === "points";
  // All the charts share one scale, so that they can be compared.
  const values = seats.flatMap(({ course }) => course.map(({ value }) => value));
  const [low, high] = inPoints ? [50 * Math.floor(Math.min(...values) / 50), 50 * Math.floor(Math.max(...values) / 50) + 50] : [0, 1];
  const moves = Math.max(1, ...seats.map(({ course }) => course.length - 1));
  const x = (/** @type {number} */ move) => (PLOT.left + ((PLOT.right - PLOT.left) * move) / moves).toFixed(1);
  const y = (/** @type {number} */ value) => (PLOT.bottom - ((PLOT.bottom - PLOT.top) * (value - low)) / (high - low)).toFixed(1);
  const whole = inPoints ? number : percent;

  const { course, expected, result } = seats[seat];
  const line = course.map(({ value }) => value);
  const slips = new Set(mistakesOf(analysis, seat).map(({ seq }) => seq));
  const title = chartTitle(story.names[seat], inPoints);
  const figures = { title, start: whole(expected), best: whole(Math.max(...line)), worst: whole(Math.min(...line)), end: whole(result) };
  return h(
    "figure.course",
    null,
    h(
      "svg",
      {
        viewBox: "0 0 300 120",
        role: "img",
        "aria-label": t("{title}: {start} at the start, {best} at best, {worst} at worst, and {end} at the end.", figures),
      },
      [low, (low + high) / 2, high].map((value) => [
        h("line", { x1: PLOT.left, x2: PLOT.right, y1: y(value), y2: y(value) }),
        h("text", { x: PLOT.left - 6, y: y(value), dy: 4 }, whole(value)),
      ]),
      h("polyline", { points: line.map((value, move) => `${x(move)},${y(value)}`).join(" ") }),
      course.map(({ seq, value }, move) => slips.has(seq) && h("circle", { key: seq, cx: x(move), cy: y(value), r: 3.5 })),
    ),
    h("figcaption.quiet.footnote", null, slips.size ? t("{title}. Dots are mistakes.", { title }) : title),
  );
}

/** @param {Report} props */
function Mistakes({ analysis, story, seat, follow }) {
  const items = mistakesOf(analysis, seat).map((decision) => {
    const href = linkTo(decision);
    const cost = h("b", null, `${signed(-decision.loss * scaleOf(analysis.unit), 1)}${suffixOf(analysis)} `);
    const words = h("span", null, t("{made}. Better: {better}.", choicesOf(decision, seat, story)));
    return h("li", { key: href }, h("a", { href, onClick: () => follow(href) }, cost, words));
  });
  if (!items.length) return h("p.quiet", null, t("No mistakes."));
  const rest = items.splice(MISTAKES_OPEN);
  const title = tn("{count} smaller mistake", "{count} smaller mistakes", rest.length);
  return [h("ul.mistakes", null, items), rest.length > 0 && h(Folding, { title, look: ".more" }, h("ul.mistakes", null, rest))];
}

/** @param {Report} props */
const SeatReport = (props) => h("div.stack.tight", null, h(Sum, props), h(Chart, props), h(Mistakes, props));

/** @param {Omit<Report, "seat">} props */
export function Analysis(props) {
  const { analysis, story } = props;
  const first = story.viewer ?? 0;
  const measure =
    analysis.unit === "points"
      ? t("Points won or lost by rolls and by choices.")
      : t("How far rolls and choices moved the chance to win. Moves are added up, so a sum can pass 100%.");
  const rivals = analysis.seats.filter(({ seat }) => seat !== first);
  return [
    h("p.quiet.footnote", null, sentences(measure, t("Choose a mistake to see it on the board."))),
    h("h3.name", null, nameOf(story.names[first])),
    h(SeatReport, { ...props, seat: first }),
    rivals.map(({ seat }) => h(Folding, { key: seat, title: story.names[seat], look: ".more.rival" }, h(SeatReport, { ...props, seat }))),
  ];
}
