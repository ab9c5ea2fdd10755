import { t } from "../lib/language.js";
import { h } from "./dom.js";

const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/** A face of 0 is a die that has not been rolled. A new `key` makes it tumble. @param {number} face @param {string | number} [key] */
export function die(face, key) {
  const label = face ? t("die showing {face}", { face }) : t("die not rolled");
  return h(
    "svg.die",
    { viewBox: "0 0 60 60", role: "img", "aria-label": label, "data-key": key, class: { blank: !face, tumbling: face && key, clockwise: face % 2 } },
    h("rect", { x: 2, y: 2, width: 56, height: 56, rx: 12 }),
    PIPS[face].map((spot) => h("circle", { cx: 16 + 14 * (spot % 3), cy: 16 + 14 * Math.floor(spot / 3), r: 5 })),
  );
}
