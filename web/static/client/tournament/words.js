// What the pages say of a tournament and its pairings, to anybody.

import { number, t, tc, tn } from "../lib/language.js";
import { countdown, dayAndTime, sentences } from "../lib/words.js";

const ENDINGS = {
  completed: t("Every round was played."),
  no_pairing: t("It ended early, because no pairing was left for another round."),
  called_off: t("It was called off."),
  too_few_players: t("Too few players had joined by the start."),
  rules_changed: t("It was cancelled, because its options no longer fit the game's rules."),
};
const CANCELLERS = { organiser: t("The organiser cancelled it."), staff: t("Staff cancelled it.") };
const WAITS = {
  not_installed: t("It waits until its game is installed again."),
  rules_changed: t("It waits for staff, because its game's rules have changed."),
};
const CLOSED = { running: t("This tournament has already started."), finished: t("This tournament is over."), cancelled: t("This tournament was cancelled.") };

/** "2½" where players meet in pairs, whose tie-breaks come in quarters, and "2.33" at larger tables. @param {number} value @param {Api.Tournament} tournament */
export const score = (value, { table_size }) =>
  table_size > 2 ? number(value, 2) : `${Math.floor(value) || (value ? "" : 0)}${["", "¼", "½", "¾"][(value % 1) * 4]}`;

/** The count that picks the right plural for a score, as in "½ point" and "0.67 points". @param {number} value @param {Api.Tournament} tournament */
export const countOf = (value, { table_size }) => (table_size > 2 ? 2 : Math.ceil(value));

/** Whether a pairing can have more than one game. A knockout plays on after a tie. @param {Api.Tournament} tournament */
export const hasMatches = ({ games, format }) => games > 1 || format === "knockout";

/** Why it is over. @param {Api.Tournament} tournament */
export const ending = ({ cancelled_by, end_reason }) => (cancelled_by ? CANCELLERS[cancelled_by] : end_reason && ENDINGS[end_reason]);

/** What is happening, under the stage. @param {Api.Tournament} tournament @param {number} now */
export function progress(tournament, now) {
  const { status, end_reason, games_left, starts_at, paused_until, waiting } = tournament;
  const left = games_left > 0 && tn("{count} game in play.", "{count} games in play.", games_left);
  if (end_reason) return sentences(ending(tournament), left);
  if (waiting) return WAITS[waiting];
  if (paused_until) return t("The next round starts when the organiser says, and by {time} at the latest.", { time: dayAndTime(paused_until) });
  if (status === "running") return left || t("The round is over.");
  if (!starts_at) return t("It starts when the organiser says.");
  const seconds = (Date.parse(starts_at) - now) / 1000;
  return seconds > 0 ? t("Starts in {time}", { time: countdown(seconds) }) : t("Starting…");
}

/** How many rounds an open tournament would have now, and whether that is fewer than were asked for. @param {Api.Tournament} tournament */
export function plannedRounds({ players, rounds, planned_rounds: planned }) {
  if (planned === null) return "";
  return sentences(
    tn("With {players} players, it will have {count} round.", "With {players} players, it will have {count} rounds.", planned, { players }),
    rounds !== null && planned < rounds && t("You asked for {rounds}, which takes more players.", { rounds }),
  );
}

/**
 * Why the viewer cannot join, as far as the page can tell. Only the server knows of blocks and limits.
 * @param {Api.Tournament} tournament @param {SessionUser | null} viewer @returns {{ text: string, needsAccount?: boolean } | null}
 */
export function obstacleToJoining({ status, joinable, you_were_removed, ranked }, viewer) {
  if (you_were_removed) return { text: t("The organiser removed you from this tournament. You can join again only if they let you.") };
  if (!joinable) return { text: status === "open" ? t("This tournament is full.") : CLOSED[status] };
  if (ranked && (!viewer || viewer.guest)) return { text: t("This tournament is ranked."), needsAccount: true };
  return ranked && viewer?.is_bot ? { text: t("This tournament is ranked. A bot account cannot join.") } : null;
}

/** Each player's figure in a pairing: the games won in a match, or else its points. @param {Api.Pairing} pairing @param {Api.Tournament} tournament */
export function figures({ status, points, wins, games }, tournament) {
  if (status === "voided" || status === "cancelled") return null;
  if (games.length && hasMatches(tournament)) return points || games.length > 1 ? wins.map(String) : null;
  return points?.map((value) => score(value, tournament)) ?? null;
}

/** @param {Api.Pairing} pairing */
export const voidsIn = ({ outcomes }) => outcomes.filter(({ status }) => status === "voided").length;

/** What the figures do not show. @param {Api.Pairing} pairing @param {Api.Tournament} tournament */
export function remarks(pairing, { table_size }) {
  const { status, outcomes, absent, by_draw, counted } = pairing;
  const voids = voidsIn(pairing);
  // At a larger table, each player's own line says who was absent or late.
  const inPairs = table_size === 2;
  return [
    (status === "forfeit" || (inPairs && status !== "bye" && absent.includes(true))) && t("forfeit"),
    inPairs && outcomes.some((game) => game.status !== "voided" && game.timed_out.includes(true)) && t("time ran out"),
    voids > 0 && status !== "voided" && tn("{count} game voided", "{count} games voided", voids),
    by_draw && t("decided by the draw"),
    !counted && t("does not count"),
  ].filter(Boolean);
}

/** The word for a pairing that has no figures, or is still being played. @param {Api.Pairing} pairing @param {{ own: boolean, watchable: boolean }} viewer */
export function stateOf({ status }, { own, watchable }) {
  if (status === "playing") return own ? tc("pairing", "Play") : watchable ? tc("pairing", "Watch") : tc("pairing", "Playing");
  return { waiting: tc("pairing", "Starting"), voided: t("Voided"), cancelled: t("Cancelled"), bye: t("Bye"), played: "", forfeit: "" }[status];
}
