// The numbers of the luck report, as they are shown.

import { whose } from "../lib/old-words.js";

/** A row's `tenths` are tenths of a point, or of a per cent. @typedef {{ label: string, tenths: number }} Row */

/** @param {Api.Analysis["unit"]} unit */
export const scaleOf = (unit) => (unit === "points" ? 1 : 100);

/**
 * One seat's sum. The terms are rounded so that they add up to the result as printed.
 * @param {Api.Analysis} analysis @param {number} seat @param {string[]} names @param {Api.Finished | null} ending
 * @returns {{ start: Row, changes: Row[], result: Row }}
 */
export function ledger({ unit, seats }, seat, names, ending) {
  const report = seats[seat];
  const points = unit === "points";
  const rival = seats.length === 2 ? whose(names[1 - seat]) : "Others'";
  const own = points ? ["Luck", "Mistakes"] : [`${whose(names[seat])} luck`, `${whose(names[seat])} mistakes`];
  const cutShort = { resigned: "Withdrawal", timed_out: "Out of time" }[ending?.reason ?? ""] ?? "Ended early";
  const terms = [
    { label: points ? "Average with best play" : "Chance at the start", value: report.expected },
    { label: own[0], value: report.luck },
    { label: own[1], value: -report.loss },
  ];
  if (!points) terms.push({ label: `${rival} luck`, value: report.others_luck }, { label: `${rival} mistakes`, value: report.others_loss });
  if (Math.abs(report.ending) > 1e-6) terms.push({ label: points ? "Turns not played" : cutShort, value: report.ending });

  const exact = terms.map(({ value }) => value * scaleOf(unit) * 10);
  const rounded = exact.map(Math.round);
  const total = Math.round(report.result * scaleOf(unit) * 10);
  const short = total - rounded.reduce((sum, term) => sum + term);
  // The terms that were nearest to rounding the other way make up the difference.
  const nearest = [...exact.keys()].sort((a, b) => short * (exact[b] - rounded[b] - (exact[a] - rounded[a])));
  for (const index of nearest.slice(0, Math.abs(short))) rounded[index] += Math.sign(short);

  const [start, ...changes] = terms.map(({ label }, index) => ({ label, tenths: rounded[index] }));
  const label = !ending?.ranks ? "Outlook when play stopped" : points ? "Final score" : report.result ? "Result: won" : "Result: lost";
  return { start, changes, result: { label, tenths: total } };
}

/** The choices that cost enough to show, costliest first. @param {Api.Analysis} analysis @param {number} seat */
export const mistakesOf = ({ unit, seats }, seat) => seats[seat].decisions.filter(({ loss }) => loss * scaleOf(unit) >= 0.05).sort((a, b) => b.loss - a.loss);
