// Dice, cards and cucumbers, drawn.

import { h } from "./dom.js";

const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/** A face of 0 is a die that has not been rolled. A new `key` makes it tumble. */
export function die(face, key) {
  const label = face ? `die showing ${face}` : "die not rolled";
  return h(
    "svg.die",
    { viewBox: "0 0 60 60", role: "img", "aria-label": label, "data-key": key, class: { blank: !face, tumbling: face && key } },
    h("rect", { x: 2, y: 2, width: 56, height: 56, rx: 12 }),
    PIPS[face].map((spot) => h("circle", { cx: 16 + 14 * (spot % 3), cy: 16 + 14 * Math.floor(spot / 3), r: 5 })),
  );
}

export function cucumber(present = true) {
  return h(
    "svg.cucumber",
    { viewBox: "0 0 12 26", "aria-hidden": true, class: { absent: !present } },
    h("path", { d: "M7.5 1.5c2 0 3 2 2.6 4C9 11 9 15 10.5 20c.8 2.7-.8 4.5-2.7 4.5C5 24.5 2 20 2 13 2 6 4.5 1.5 7.5 1.5z" }),
    [[6.2, 7.5], [5, 13], [6.4, 18.5]].map(([cx, cy]) => h("circle", { cx, cy, r: 0.8 })),
  );
}

export function card(number, cucumbers) {
  return h(
    "span.card",
    { role: "img", "aria-label": `card ${number}` },
    h("b", null, number),
    h("span.crop", null, cucumbers ? Array.from({ length: cucumbers }, () => cucumber()) : "×2"),
  );
}
