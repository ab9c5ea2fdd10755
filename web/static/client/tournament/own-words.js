// What a tournament's page tells an entrant of their own part in it.

import { list, t, tn } from "../lib/language.js";
import { ordinal, sentences } from "../lib/words.js";
import { countOf, ending, score, voidsIn } from "./words.js";

/** @import { View } from "./follower.js" */
/** @typedef {Pick<View, "tournament" | "nameOf"> & { placing: Api.Placing, pairing?: Api.Pairing }} Own `pairing` is theirs in the latest round. */

const WITHDRAWALS = {
  left: t("You left this tournament."),
  removed: t("The organiser removed you from this tournament."),
  banned: t("Staff banned you, which took you out of this tournament."),
  timed_out: t("You were withdrawn, because your time ran out in two games running."),
};

/** @param {Api.Pairing} pairing @param {Api.Placing} placing */
const seatIn = ({ players }, { user }) => players.findIndex(({ id }) => id === user.id);

/** All that has happened to the viewer, and what comes next. @param {Pick<View, "tournament" | "own" | "nameOf">} view */
export function ownState({ tournament, own: { placing, pairings }, nameOf }) {
  const { status, you, round } = tournament;
  if (!you || !placing) return "";
  if (status === "open") return t("You are in. If this page is open at the start, it will take you to your game.");
  const own = { tournament, nameOf, placing, pairing: pairings.find((pairing) => pairing.round === round) };
  const last = pairings.at(-1);
  const isIn = !you.withdrawn && placing.status !== "out";
  const voided = pairings.filter(voidsIn).map((pairing) => String(pairing.round));
  return sentences(
    you.withdrawn && withdrawal(you.withdrawn, placing),
    placing.status === "out" && last && knockedOut(last, own),
    you.game ? gameIsOn(own) : status === "running" && isIn && thisRound(own),
    status === "cancelled" && sentences(ending(tournament), t("No more games will start.")),
    status === "finished" && result(own),
    placing.late && t("You joined late, so the rounds that you missed count as forfeited."),
    voided.length > 0 &&
      tn("Staff voided a game of yours in round {rounds}.", "Staff voided games of yours in rounds {rounds}.", voided.length, { rounds: list(voided) }),
  );
}

/** @param {keyof typeof WITHDRAWALS} how @param {Api.Placing} placing */
function withdrawal(how, { rank, counted }) {
  if (rank === null) return sentences(WITHDRAWALS[how], t("You have no place in the standings."));
  return sentences(WITHDRAWALS[how], counted ? t("Your results stand.") : t("You played too little for your results to count."));
}

/** @param {Api.Pairing} pairing @param {Own} own */
function knockedOut(pairing, { placing, nameOf }) {
  const seat = seatIn(pairing, placing);
  return sentences(
    t("You went out in round {round}, against {name}.", { round: pairing.round, name: nameOf(pairing.players[1 - seat]) }),
    timedOut(pairing, seat),
    wasAway(pairing, seat),
    pairing.by_draw && t("The match was level, so the draw decided it."),
  );
}

/** @param {Api.Pairing} pairing @param {number} seat */
const timedOut = ({ outcomes }, seat) => outcomes.some((game) => game.status !== "voided" && game.timed_out[seat]) && t("Your time ran out.");

/** For somebody who is back, after an unban or being let back in. @param {Api.Pairing} pairing @param {number} seat */
const wasAway = ({ absent }, seat) => absent[seat] && t("You forfeited, because you were removed or banned at the time.");

/** @param {Own} own */
function gameIsOn({ tournament: { round }, placing, pairing, nameOf }) {
  if (!pairing) return t("Your game of round {round} is on.", { round });
  const seat = seatIn(pairing, placing);
  const name = list(pairing.players.filter((_, other) => other !== seat && !pairing.absent[other]).map(nameOf));
  if (pairing.games.length < 2) return t("Your game of round {round}, against {name}, is on.", { round, name });
  const values = { number: pairing.games.length, name, won: pairing.wins[seat], lost: pairing.wins[1 - seat] };
  return t("Game {number} of your match against {name} is on. You have won {won} and lost {lost}.", values);
}

/** For a player who is still in, and has no game to play. @param {Own} own */
function thisRound(own) {
  const { tournament, pairing } = own;
  if (pairing && !pairing.points) return t("Your game is about to start.");
  if (tournament.round === tournament.rounds) return sentences(pairing && decided(pairing, own), t("This is the last round."));
  return sentences(
    pairing ? decided(pairing, own) : t("You play from the next round."),
    tournament.paused_until && t("The organiser will start the next round."),
    t("This page will take you to your next game."),
  );
}

/** @param {Api.Pairing} pairing @param {Own} own */
function decided(pairing, { tournament, placing }) {
  const { round, status, counted, by_draw } = pairing;
  const seat = seatIn(pairing, placing);
  const won = pairing.points?.[seat] ?? 0;
  if (status === "bye") {
    const scores = won > 0 && tournament.format !== "knockout";
    return scores ? t("You have a bye in round {round}, which is worth 1 point.", { round }) : t("You have a bye in round {round}.", { round });
  }
  if (tournament.format === "knockout") {
    return sentences(
      pairing.absent[1 - seat] && t("Your opponent has withdrawn."),
      by_draw && t("The match was level, so the draw decided it."),
      won > 0 && t("You won round {round}.", { round }),
    );
  }
  const values = { round, points: score(won, tournament) };
  return sentences(
    status === "forfeit" && !pairing.absent[seat] && (pairing.players.length > 2 ? t("Too few were left at your table.") : t("Your opponent has withdrawn.")),
    timedOut(pairing, seat),
    wasAway(pairing, seat),
    counted
      ? tn("You scored {points} point in round {round}.", "You scored {points} points in round {round}.", countOf(won, tournament), values)
      : t("Round {round} does not count for you, because your opponent played too little.", values),
  );
}

/** @param {Own} own */
function result({ tournament, placing: { rank, points, tiebreak, by_tiebreak } }) {
  if (rank === null) return "";
  const values = { place: ordinal(rank), players: tournament.players, points: score(points, tournament) };
  if (tournament.format === "knockout") return t("You came {place} of {players}.", values);
  return sentences(
    tn("You came {place} of {players}, with {points} point.", "You came {place} of {players}, with {points} points.", countOf(points, tournament), values),
    by_tiebreak && t("Others have the same points, so your tie-break of {tiebreak} decided your place.", { tiebreak: score(tiebreak, tournament) }),
  );
}
