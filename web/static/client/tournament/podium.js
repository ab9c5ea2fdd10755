// The first three places of a finished tournament.

import { t, tc, tn } from "../lib/language.js";
import { ordinal } from "../lib/words.js";
import { h } from "../ui/h.js";
import { Name } from "./names.js";
import { countOf, score } from "./words.js";

/** @import { View } from "./follower.js" */

const NAMES_ON_A_STEP = 4;

/** @param {{ view: View }} props */
export function Podium({ view }) {
  const steps = [1, 2, 3].map((rank) => h(Step, { key: rank, view, rank }));
  return h("section.felt", { "aria-label": t("Podium") }, h("ol.podium", null, steps));
}

/** Players who share a rank share its step. @param {{ view: View, rank: number }} props */
function Step({ view: { tournament, standings, nameOf }, rank }) {
  const placed = standings.rows.filter((row) => row.rank === rank);
  if (!placed.length) return null;
  const unnamed = placed.length - NAMES_ON_A_STEP;
  const mayBeMore = standings.more && placed.at(-1) === standings.rows.at(-1);
  return h(
    `li.place-${rank}`,
    null,
    placed.slice(0, NAMES_ON_A_STEP).map(({ user }) => h(Name, { key: user.id, user, nameOf })),
    unnamed > 0 && h("span", null, mayBeMore ? t("and others") : tn("and {count} other", "and {count} others", unnamed)),
    h("div.step", null, h("b.figure", null, ordinal(rank)), h(Merit, { tournament, placed })),
  );
}

/** What earned a step its place. @param {{ tournament: Api.Tournament, placed: Api.Placing[] }} props */
function Merit({ tournament, placed }) {
  const [{ points, tiebreak, by_tiebreak }, isShared] = [placed[0], placed.length > 1];
  if (tournament.format === "knockout") return isShared && h("span", null, tc("place", "Shared"));
  const [count, values] = [countOf(points, tournament), { points: score(points, tournament), tiebreak: score(tiebreak, tournament) }];
  return [
    h("span", null, isShared ? tn("Shared, {points} point", "Shared, {points} points", count, values) : tn("{points} point", "{points} points", count, values)),
    by_tiebreak && h("span", null, t("On tie-break: {tiebreak}", values)),
  ];
}
