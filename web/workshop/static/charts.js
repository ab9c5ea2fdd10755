// The arena's report on the game itself, as charts.

import { plural } from "../../static/client/board/english.js";
import { plainly } from "../../static/client/game/plain.js";
import { h } from "../../static/client/ui/h.js";
import { viewerName } from "./words.js";

/** @param {number} share */
const percent = (share) => `${(100 * share).toFixed(1)}%`;

/** @param {{ title: string, children: Content }} props */
const Part = ({ title, children }) => h("section", { "aria-label": title }, h("h2", null, title), children);

/** One bar, from 0 to 100%. @param {{ name: string, share: number, interval?: number[] | null, even?: number, note?: string }} props */
function Bar({ name, share, interval, even, note }) {
  const [low, high] = interval?.map(percent) ?? [];
  /** @param {string} tag @param {string} x @param {number} inset */
  const tick = (tag, x, inset) => h(tag, { x1: x, x2: x, y1: `${inset}%`, y2: `${100 - inset}%` });
  return h(
    "li",
    null,
    h("span", null, name),
    h(
      "svg",
      { "aria-hidden": true },
      h("rect", { width: percent(share), height: "100%" }),
      even !== undefined && tick("line.even", percent(even), 0),
      interval && [h("line", { x1: low, x2: high, y1: "50%", y2: "50%" }), tick("line", low, 25), tick("line", high, 25)],
    ),
    h("span", null, h("b", null, percent(share)), " ", h("small", null, interval ? `${low.replace("%", "")} to ${high}` : note)),
  );
}

/** @param {{ report: Workshop.Report }} props */
function Wins({ report: { seats, seat_intervals, sides, first_mover, first_mover_interval, first_mover_verdict, seat_verdict, ties } }) {
  const rivals = new Set(sides).size;
  const even = rivals > 1 ? 1 / rivals : undefined;
  return h(
    Part,
    { title: "Wins" },
    h(
      "ul.bars",
      null,
      seats.map((share, seat) => h(Bar, { key: seat, name: viewerName(seat), share, interval: seat_intervals[seat], even })),
      first_mover !== null && h(Bar, { name: "First to move", share: first_mover, interval: first_mover_interval, even }),
      even && h(Bar, { name: "Ties", share: ties ?? 0 }),
    ),
    h("small", null, "The whiskers are 95% intervals.", even && " The dotted line is an even share."),
    h("p", null, seat_verdict, " ", first_mover_verdict),
  );
}

/** @param {{ length: Workshop.Length }} props */
function Length({ length: { histogram, mean, shortest, longest } }) {
  const tallest = Math.max(...histogram.map(({ games }) => games));
  const columns = histogram.map(({ low, high, games }, index) =>
    h(
      "rect",
      { key: low, x: index + 0.05, y: tallest - games, width: 0.9, height: games },
      h("title", null, `${plural(games, "game")} of ${low === high ? low : `${low} to ${high}`} moves`),
    ),
  );
  if (shortest === longest) return h(Part, { title: "Length" }, h("p", null, `Every game took ${plural(longest, "move")}.`));
  return h(
    Part,
    { title: "Length" },
    h("svg.histogram", { viewBox: `0 0 ${histogram.length} ${tallest}`, preserveAspectRatio: "none", role: "img", "aria-label": "Games by length" }, columns),
    h("small.axis", null, h("span", null, shortest), h("span", null, `${histogram.at(-1)?.high} moves`)),
    h("p", null, `From ${shortest} to ${longest} moves, and ${mean.toFixed(1)} on average.`),
  );
}

/** @param {{ actions: Workshop.Report["actions"] }} props */
function Actions({ actions }) {
  const unused = actions.flatMap(({ type, chosen, never_chosen }) => (chosen ? never_chosen.map((form) => plainly(form).replaceAll('"', "")) : [type]));
  const bars = actions.map(({ type, offered, chosen }) =>
    h(Bar, { key: type, name: type, share: offered && chosen / offered, note: offered ? `of ${offered.toLocaleString("en")}` : "never legal" }),
  );
  return h(
    Part,
    { title: "Actions" },
    h("ul.bars", null, bars),
    h("small", null, "How often each was chosen, of the turns in which it was legal."),
    h("p", null, unused.length ? `Never chosen: ${unused.join("; ")}.` : "Every type of action was chosen."),
  );
}

/** @param {{ report: Workshop.Report }} props */
export function Charts({ report }) {
  const { forfeits, unfinished, length, actions } = report;
  return [
    forfeits.length > 0 &&
      h("p.error", null, `The bot failed ${plural(forfeits.length, "time")}, first with the seed ${forfeits[0].seed}. ${forfeits[0].reason}`),
    unfinished.length > 0 && h("p.error", null, `${plural(unfinished.length, "game")} did not end, the first with the seed ${unfinished[0]}.`),
    report.played_out < report.games && h("small", null, `Wins and lengths count only the deals that were played out: ${plural(report.played_out, "game")}.`),
    length && [h(Wins, { report }), h(Length, { length })],
    h(Actions, { actions }),
  ];
}
