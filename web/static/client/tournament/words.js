// What the pages say of a tournament.

import { t, tn } from "../lib/language.js";
import { countdown, ordinal, sentences } from "../lib/words.js";

/** How many players each format takes. */
export const SIZES = { swiss: { fewest: 4, most: 512 }, round_robin: { fewest: 2, most: 20 } };

const OWN_WITHDRAWALS = {
  left: t("You left this tournament."),
  removed: t("The organiser removed you from this tournament."),
  timed_out: t("You were withdrawn, because your time ran out in two games running."),
};
const ENDINGS = {
  completed: t("Every round was played."),
  no_pairing: t("It ended early, because no pairing was left for another round."),
  called_off: t("It was called off."),
  too_few_players: t("Too few players had joined by the start."),
  rules_changed: t("It was cancelled, because its options no longer fit the game's rules."),
};
const CLOSED = { running: t("This tournament has already started."), finished: t("This tournament is over."), cancelled: t("This tournament was cancelled.") };

/** "2½". Tie-breaks come in quarters. @param {number} value */
export const score = (value) => `${Math.floor(value) || (value ? "" : 0)}${["", "¼", "½", "¾"][(value % 1) * 4]}`;

/** What is happening, under the stage. @param {Api.Tournament} tournament @param {number} now */
export function progress({ status, end_reason, games_left, starts_at }, now) {
  const left = games_left > 0 && tn("{count} game in play.", "{count} games in play.", games_left);
  if (end_reason) return sentences(ENDINGS[end_reason], left);
  if (status === "running") return left || t("The round is over.");
  if (!starts_at) return t("It starts when the organiser says.");
  const seconds = (Date.parse(starts_at) - now) / 1000;
  return seconds > 0 ? t("Starts in {time}", { time: countdown(seconds) }) : t("Starting…");
}

/**
 * Why the viewer cannot join, as far as the page can tell. Only the server knows of blocks and limits.
 * @param {Api.Tournament} tournament @param {SessionUser | null} viewer @returns {{ text: string, needsAccount?: boolean } | null}
 */
export function obstacleToJoining({ status, players, format, ranked }, viewer) {
  if (status !== "open") return { text: CLOSED[status] };
  if (players >= SIZES[format].most) return { text: t("This tournament is full.") };
  if (ranked && (!viewer || viewer.guest)) return { text: t("This tournament is ranked."), needsAccount: true };
  return ranked && viewer?.is_bot ? { text: t("This tournament is ranked. A bot account cannot join.") } : null;
}

/**
 * Where the viewer stands, when they have no game to play.
 * @param {Api.Tournament} tournament @param {Api.Placing | undefined} placing @param {Api.Pairing | undefined} pairing Theirs, in this round.
 */
export function ownState({ status, you, round, rounds, players }, placing, pairing) {
  if (!you) return "";
  if (you.withdrawn) return sentences(OWN_WITHDRAWALS[you.withdrawn], t("Your results stand."));
  if (status === "open") return t("You are in. If this page is open at the start, it will take you to your game.");
  if (status === "cancelled") return t("No more games will start.");
  if (status === "finished") return placing ? ownResult(placing, players) : "";
  if (!pairing?.points) return t("Your game is about to start.");
  return sentences(ownRound(pairing, round), round === rounds ? t("This is the last round.") : t("This page will take you to your next game."));
}

/** @param {Api.Placing} placing @param {number} players */
function ownResult({ rank, points }, players) {
  const values = { place: ordinal(rank), players, points: score(points) };
  return tn("You came {place} of {players}, with {points} point.", "You came {place} of {players}, with {points} points.", Math.ceil(points), values);
}

/** @param {Api.Pairing} decided @param {number} round */
function ownRound({ players, points, game }, round) {
  if (game) return t("Your game of round {round} is over.", { round });
  if (players.length > 1) return t("Your opponent has withdrawn, so you get 1 point.");
  return points?.[0] ? t("You have a bye in round {round}, which is worth 1 point.", { round }) : t("You have a bye in round {round}.", { round });
}
