/** @import { Scene } from "./types.js" */

const RISKS = { double_six: "two 6s", any_one: "any 1" };

/**
 * The words under the dice: how the last turn ended, and what the viewer's choice is.
 * @param {Scene} scene
 */
export function advice({ game, state, seat, next: later }) {
  const { ended, round, turn } = state;
  const last = ended && {
    seat: ended.seat,
    text: ended.type === "held" ? `banked ${ended.points}.` : `rolled a bust${ended.lost ? ` and lost ${ended.lost}` : ""}.`,
  };
  if (turn === null || turn !== seat || game.status !== "active") return { wins: false, last, next: "" };
  // The server's view is of the latest moment, so it says nothing about an earlier one.
  const wins = !later && game.state.hold_wins === true;
  const risk = RISKS[game.options.bust];
  if (wins) return { wins, last, next: `Hold now, and you win with ${state.scores[turn] + round}.` };
  return { wins, last, next: round ? `Bank ${round} now, or roll and risk it on ${risk}.` : `Roll for points, but beware of ${risk}.` };
}
