// Luck against skill: for each seat a sum, a chart of the game's course, and the mistakes.

import { h } from "../lib/dom.js";
import { plural, signed, whose } from "../lib/old-words.js";
import { ledger, mistakesOf, scaleOf } from "./ledger.js";

/** @import { Story } from "./story.js" */

const MISTAKES_OPEN = 3;
const PLOT = { left: 40, right: 292, top: 10, bottom: 110 };

/** The fragment that opens the replay at a mistake. @param {Api.Decision} decision */
export const linkTo = ({ seq }) => `#move-${seq}`;

/** @param {Api.Decision} decision @param {number} seat @param {Story} story */
export function tellMistake({ seq, chosen, best }, seat, story) {
  const [made, better] = [chosen, best].map((action) => story.board.describe(action, story.moments[story.before(seq)].state, seat));
  return `${made}. Better: ${better.toLowerCase()}.`;
}

/** @param {Api.Analysis} analysis @param {Story} story @param {(link: string) => void} follow */
export function drawAnalysis(analysis, story, follow) {
  const { unit, seats } = analysis;
  const [points, scale] = [unit === "points", scaleOf(unit)];
  const suffix = points ? "" : "%";
  // All the charts share one scale, so that they can be compared.
  const values = seats.flatMap(({ course }) => course.map(({ value }) => value));
  const [low, high] = points ? [50 * Math.floor(Math.min(...values) / 50), 50 * Math.floor(Math.max(...values) / 50) + 50] : [0, 1];
  const moves = Math.max(1, ...seats.map(({ course }) => course.length - 1));
  const x = (/** @type {number} */ move) => (PLOT.left + ((PLOT.right - PLOT.left) * move) / moves).toFixed(1);
  const y = (/** @type {number} */ value) => (PLOT.bottom - ((PLOT.bottom - PLOT.top) * (value - low)) / (high - low)).toFixed(1);
  const whole = (/** @type {number} */ value) => `${Math.round(value * scale)}${suffix}`;

  /** @param {number} seat */
  function sum(seat) {
    const { start, changes, result } = ledger(analysis, seat, story.names, story.ending);
    /** @param {string} label @param {string} figure */
    const row = (label, figure) => h("tr", null, h("th", { scope: "row" }, label), h("td", null, figure + suffix));
    return h(
      "table.ledger",
      null,
      h(
        "tbody",
        null,
        row(start.label, (start.tenths / 10).toFixed(1)),
        changes.map(({ label, tenths }) => row(label, signed(tenths / 10, 1))),
      ),
      h("tfoot", null, row(result.label, `= ${(result.tenths / 10).toFixed(1)}`)),
    );
  }

  /** @param {number} seat */
  function chart(seat) {
    const { course, expected, result } = seats[seat];
    const line = course.map(({ value }) => value);
    const slips = new Set(mistakesOf(analysis, seat).map(({ seq }) => seq));
    const title = `${whose(story.names[seat])} ${points ? "expected score" : "chance to win"}, move by move`;
    const words = `${title}: ${whole(expected)} at the start, ${whole(Math.max(...line))} at best, ${whole(Math.min(...line))} at worst, and ${whole(result)} at the end.`;
    return h(
      "figure.course",
      null,
      h(
        "svg",
        { viewBox: "0 0 300 120", role: "img", "aria-label": words },
        [low, (low + high) / 2, high].map((value) => [
          h("line", { x1: PLOT.left, x2: PLOT.right, y1: y(value), y2: y(value) }),
          h("text", { x: PLOT.left - 6, y: y(value), dy: 4 }, whole(value)),
        ]),
        h("polyline", { points: line.map((value, move) => `${x(move)},${y(value)}`).join(" ") }),
        course.map(({ seq, value }, move) => slips.has(seq) && h("circle", { cx: x(move), cy: y(value), r: 3.5 })),
      ),
      h("figcaption.quiet.footnote", null, `${title}.`, slips.size > 0 && " Dots are mistakes."),
    );
  }

  /** @param {number} seat */
  function mistakes(seat) {
    const items = mistakesOf(analysis, seat).map((decision) => {
      const href = linkTo(decision);
      const cost = h("b", null, `${signed(-decision.loss * scale, 1)}${suffix} `);
      return h("li", null, h("a", { href, onclick: () => follow(href) }, cost, h("span", null, tellMistake(decision, seat, story))));
    });
    if (!items.length) return h("p.quiet", null, "No mistakes.");
    const rest = items.splice(MISTAKES_OPEN);
    return [
      h("ul.mistakes", null, items),
      rest.length > 0 && h("details.more", null, h("summary", null, plural(rest.length, "smaller mistake")), h("ul.mistakes", null, rest)),
    ];
  }

  /** @param {number} seat */
  const report = (seat) => h("div.stack.tight", null, sum(seat), chart(seat), mistakes(seat));
  const first = story.viewer ?? 0;
  const measure = points
    ? "Points won or lost by rolls and by choices."
    : "How far rolls and choices moved the chance to win. Moves are added up, so a sum can pass 100%.";
  return [
    h("p.quiet.footnote", null, `${measure} Choose a mistake to see it on the board.`),
    h("h3.name", null, story.names[first]),
    report(first),
    seats.map(({ seat }) => seat !== first && h("details.more.rival", null, h("summary", null, story.names[seat]), report(seat))),
  ];
}
