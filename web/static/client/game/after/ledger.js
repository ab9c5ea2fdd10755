// The numbers of the luck report, as they are shown.

import { t } from "../../lib/language.js";
import { isYou } from "../../lib/words.js";

/** A row's `tenths` are tenths of a point, or of a per cent. @typedef {{ label: string, tenths: number }} Row */

/** @param {Api.Analysis["unit"]} unit */
export const scaleOf = (unit) => (unit === "points" ? 1 : 100);

/** The labels of somebody's luck and of their mistakes. @param {string} name */
const labelsFor = (name) => (isYou(name) ? [t("Your luck"), t("Your mistakes")] : [t("{name}'s luck", { name }), t("{name}'s mistakes", { name })]);

/**
 * One seat's sum. The terms are rounded so that they add up to the result as printed.
 * @param {Api.Analysis} analysis @param {number} seat @param {string[]} names @param {Api.Finished | null} ending
 * @returns {{ start: Row, changes: Row[], result: Row }}
 */
export function ledger({ unit, seats }, seat, names, ending) {
  const report = seats[seat];
  const points = unit === "points";
  const own = points ? [t("Luck"), t("Mistakes")] : labelsFor(names[seat]);
  const rival = seats.length === 2 ? labelsFor(names[1 - seat]) : [t("Others' luck"), t("Others' mistakes")];
  const cutShort = { resigned: t("Withdrawal"), timed_out: t("Out of time") }[ending?.reason ?? ""] ?? t("Ended early");
  const terms = [
    { label: points ? t("Average with best play") : t("Chance at the start"), value: report.expected },
    { label: own[0], value: report.luck },
    { label: own[1], value: -report.loss },
  ];
  if (!points) terms.push({ label: rival[0], value: report.others_luck }, { label: rival[1], value: report.others_loss });
  if (Math.abs(report.ending) > 1e-6) terms.push({ label: points ? t("Turns not played") : cutShort, value: report.ending });

  const exact = terms.map(({ value }) => value * scaleOf(unit) * 10);
  const rounded = exact.map(Math.round);
  const total = Math.round(report.result * scaleOf(unit) * 10);
  const short = total - rounded.reduce((sum, term) => sum + term);
  // The terms that were nearest to rounding the other way make up the difference.
  const nearest = [...exact.keys()].sort((a, b) => short * (exact[b] - rounded[b] - (exact[a] - rounded[a])));
  for (const index of nearest.slice(0, Math.abs(short))) rounded[index] += Math.sign(short);

  const [start, ...changes] = terms.map(({ label }, index) => ({ label, tenths: rounded[index] }));
  const label = !ending?.ranks ? t("Outlook when play stopped") : points ? t("Final score") : report.result ? t("Result: won") : t("Result: lost");
  return { start, changes, result: { label, tenths: total } };
}

/** The choices that cost enough to show, costliest first. @param {Api.Analysis} analysis @param {number} seat */
export const mistakesOf = ({ unit, seats }, seat) => seats[seat].decisions.filter(({ loss }) => loss * scaleOf(unit) >= 0.05).sort((a, b) => b.loss - a.loss);
