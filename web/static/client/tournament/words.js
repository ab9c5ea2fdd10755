// What the pages say of a tournament.

import { duration, ordinal, plural } from "../lib/old-words.js";

export const FORMATS = {
  swiss: { name: "Swiss", fewest: 4, most: 512, tiebreak: "Buchholz: the points of all your opponents" },
  round_robin: { name: "Round robin", fewest: 2, most: 20, tiebreak: "Sonneborn-Berger: the points of those you beat, and half those you tied with" },
};
export const WITHDRAWALS = { left: "Left", removed: "Removed", timed_out: "Timed out" };
const OWN_WITHDRAWALS = {
  left: "You left this tournament.",
  removed: "The organiser removed you from this tournament.",
  timed_out: "You were withdrawn, because your time ran out in two games running.",
};
const ENDINGS = {
  completed: "Every round was played.",
  no_pairing: "It ended early, because no pairing was left for another round.",
  called_off: "It was called off.",
  too_few_players: "Too few players had joined by the start.",
};

/** "2½". Tie-breaks come in quarters. @param {number} value */
export const score = (value) => `${Math.floor(value) || (value ? "" : 0)}${["", "¼", "½", "¾"][(value % 1) * 4]}`;
/** @param {number} value */
export const points = (value) => `${score(value)} ${value > 0 && value <= 1 ? "point" : "points"}`;
/** @param {string} moment */
export const localTime = (moment) => new Date(moment).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
/** @param {Api.Tournament} tournament */
export const isOver = ({ status }) => status === "finished" || status === "cancelled";
/** @param {Api.Tournament} tournament */
export const stage = ({ status, round, rounds }) =>
  ({ open: "Open", running: `Round ${round} of ${rounds}`, finished: "Finished", cancelled: "Cancelled" })[status];

/** What is happening, under the stage. @param {Api.Tournament} tournament @param {number} now */
export function progress({ status, end_reason, games_left, starts_at }, now) {
  const left = games_left ? `${plural(games_left, "game")} in play.` : "";
  if (end_reason) return `${ENDINGS[end_reason]} ${left}`.trim();
  if (status === "running") return left || "The round is over.";
  if (!starts_at) return "It starts when the organiser says.";
  const seconds = (Date.parse(starts_at) - now) / 1000;
  return seconds > 0 ? `Starts in ${duration(seconds)}` : "Starting…";
}

/**
 * Where the viewer stands, when they have no game to play.
 * @param {Api.Tournament} tournament @param {Api.Placing | undefined} placing @param {Api.Pairing | undefined} pairing Theirs, in this round.
 */
export function ownState({ status, you, round, rounds, players }, placing, pairing) {
  if (!you) return "";
  if (you.withdrawn) return `${OWN_WITHDRAWALS[you.withdrawn]} Your results stand.`;
  if (status === "open") return "You are in. If this page is open at the start, it will take you to your game.";
  if (status === "cancelled") return "No more games will start.";
  if (status === "finished") return placing ? `You came ${ordinal(placing.rank)} of ${players}, with ${points(placing.points)}.` : "";
  if (!pairing?.points) return "Your game is about to start.";
  const next = round === rounds ? "This is the last round." : "This page will take you to your next game.";
  if (pairing.players.length === 1) return `You have a bye in round ${round}${pairing.points[0] ? ", which is worth 1 point" : ""}. ${next}`;
  return `${pairing.game ? `Your game of round ${round} is over.` : "Your opponent has withdrawn, so you get 1 point."} ${next}`;
}
