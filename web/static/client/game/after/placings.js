import { list, t } from "../../lib/language.js";
import { nameOf } from "../../lib/words.js";

/** @typedef {{ rank: number, score: number | null, seats: Api.Seat[] }} Placing */

/** A finished game's result, best first. Partners who share a place and a score are one placing. @param {Api.Game} game */
export function placings({ seats }) {
  /** @type {Map<string, Placing>} */
  const found = new Map();
  for (const seat of seats) {
    const { side, rank, score } = seat;
    const key = `${side} ${rank} ${score}`;
    if (rank) found.set(key, { rank, score, seats: [...(found.get(key)?.seats ?? []), seat] });
  }
  return [...found.values()].sort((a, b) => a.rank - b.rank);
}

/** "Ada and Bo: 71 points". @param {Placing} placing @param {string[]} names @param {Board} board */
export function tellPlacing({ seats, score }, names, board) {
  const who = list(seats.map(({ seat }) => nameOf(names[seat])));
  return score === null ? who : t("{names}: {points}", { names: who, points: board.points(score) });
}
