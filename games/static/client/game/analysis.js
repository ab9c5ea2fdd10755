// Luck against skill: a bar for each, and the costliest mistakes.

import { h } from "../lib/dom.js";
import { button } from "../lib/ui.js";
import { signed } from "../lib/words.js";

/** @import { Story } from "./story.js" */

const MISTAKES_SHOWN = 3;
const SMALLEST_MISTAKE = 0.05;

/** @param {Api.Analysis} analysis @param {Story} story @param {(moment: number, remark: string) => void} jumpTo */
export function drawAnalysis({ unit, seats }, story, jumpTo) {
  const [scale, suffix] = unit === "points" ? [1, ""] : [100, "%"];
  /** @param {number} value */
  const amount = (value) => `${signed(value * scale, 1)}${suffix}`;
  const widest = Math.max(...seats.flatMap((seat) => [Math.abs(seat.luck), seat.loss]), 1e-9);

  /** @param {string} label @param {string} style @param {number} value */
  function bar(label, style, value) {
    const width = (50 * Math.abs(value)) / widest;
    return [
      h("span", null, label),
      h(
        "svg.bar",
        { "aria-hidden": true },
        h(`rect.${style}`, { x: `${value < 0 ? 50 - width : 50}%`, y: "15%", width: `${width}%`, height: "70%", rx: 3 }),
        h("line", { x1: "50%", x2: "50%", y2: "100%" }),
      ),
      h("b", null, amount(value)),
    ];
  }

  /** @param {Api.Decision} decision @param {number} seat */
  function mistake(decision, seat) {
    const index = story.before(decision.seq);
    const [chosen, best] = [decision.chosen, decision.best].map((a) => story.board.describe(a, story.moments[index].state, seat));
    const text = `${chosen}. Better: ${best.toLowerCase()}.`;
    return h(
      "li",
      null,
      h("span", null, h("b", null, amount(-decision.loss)), ` ${text}`),
      button(".small", () => jumpTo(index, `${story.names[seat]} chose: ${text}`), { "aria-label": `Show move ${decision.seq}` }, "Show"),
    );
  }

  /** @param {Api.SeatReport} report */
  function report({ seat, luck, loss, decisions }) {
    const costly = decisions.filter((decision) => decision.loss * scale >= SMALLEST_MISTAKE);
    const worst = costly.sort((a, b) => b.loss - a.loss).slice(0, MISTAKES_SHOWN);
    return h(
      "div.stack.tight",
      null,
      h("h3.name", null, story.names[seat]),
      h("div.bars", null, bar("Luck", "luck", luck), bar("Mistakes", "loss", -loss)),
      worst.length
        ? h(
            "ul.rows",
            null,
            worst.map((decision) => mistake(decision, seat)),
          )
        : h("p.quiet", null, "No mistakes."),
    );
  }

  const measure =
    unit === "points"
      ? `Points won or lost by rolls and by choices. Perfect play averages ${seats[0].expected.toFixed(1)}.`
      : "How far rolls and choices moved the chance to win. Moves are added up, so a sum can pass 100%.";
  return [h("p.quiet", null, measure), seats.map(report)];
}
