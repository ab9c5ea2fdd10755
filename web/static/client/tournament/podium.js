// The first three places of a finished tournament.

import { t, tn } from "../lib/language.js";
import { ordinal } from "../lib/words.js";
import { h } from "../ui/h.js";
import { Name } from "./names.js";
import { score } from "./words.js";

/** @import { View } from "./follower.js" */

const NAMES_ON_A_STEP = 4;

/** @param {{ view: View }} props */
export function Podium({ view }) {
  const steps = [1, 2, 3].map((rank) => h(Step, { key: rank, view, rank }));
  return h("section.felt", { "aria-label": t("Podium") }, h("ol.podium", null, steps));
}

/** Players who share a rank share its step. @param {{ view: View, rank: number }} props */
function Step({ view: { standings, nameOf }, rank }) {
  const placed = standings.rows.filter((row) => row.rank === rank);
  if (!placed.length) return null;
  const unnamed = placed.length - NAMES_ON_A_STEP;
  const mayBeMore = standings.more && placed.at(-1) === standings.rows.at(-1);
  const [count, values] = [Math.ceil(placed[0].points), { points: score(placed[0].points) }];
  const points =
    placed.length > 1 ? tn("Shared, {points} point", "Shared, {points} points", count, values) : tn("{points} point", "{points} points", count, values);
  return h(
    `li.place-${rank}`,
    null,
    placed.slice(0, NAMES_ON_A_STEP).map(({ user }) => h(Name, { key: user.id, user, nameOf })),
    unnamed > 0 && h("span", null, mayBeMore ? t("and others") : tn("and {count} other", "and {count} others", unnamed)),
    h("div.step", null, h("b.figure", null, ordinal(rank)), h("span", null, points)),
  );
}
