// The board folds the game's events into a picture, and draws that picture.
// The server describes every part at /static/client/types/board.d.ts.

import { button, capital, die, does, h } from "../../../static/client/kit.js";

/**
 * @typedef {{ rungs: number[], die: number, moves: number }} Picture
 * @typedef {{ type: "moved", seat: number, die: number | null, rung: number }} Moved
 * @typedef {{ type: "climb" | "leap" }} Action
 * @typedef {Board<{ state: Picture, event: Moved, action: Action, options: { top: number }, scratch: object }>} Race
 */

/** @type {Action["type"][]} */
const MOVES = ["climb", "leap"];

/** @type {Race["draw"]} */
function draw({ game, state, names, playing, actions, play }) {
  const { top } = game.options;
  const players = state.rungs.map((rung, seat) =>
    h(
      "div.player",
      null,
      h("span.name", null, names[seat]),
      h("b.figure", null, `${rung} / ${top}`),
      h("progress", { value: rung, max: top, "aria-hidden": true }),
    ),
  );
  // A button with no handler is disabled, but keeps its place.
  const moves = MOVES.map((type) => button(".primary.large", actions.some((action) => action.type === type) && (() => play({ type })), null, capital(type)));
  return h(
    "div.felt.board-starter",
    null,
    h("div.players", null, players),
    h("div.dice", null, die(state.die, state.moves)),
    playing && h("div.row.centred", null, moves),
  );
}

/** For "Verify the dice": each die that was shown, beside what its label gives. @type {NonNullable<Race["draws"]>} */
async function* draws(events, chance, game) {
  const moves = events.filter((event) => event.type === "moved");
  if (moves[0] && events[1] === moves[0]) yield [moves[0], moves[0].seat, await chance("first").below(game.seats.length)];
  for (const [number, move] of moves.entries()) {
    if (move.die) yield [move, [move.die], await chance(`leap/${number}`).dice(1)];
  }
}

/** @type {Partial<Race>} */
export default {
  start: (game) => ({ rungs: game.seats.map(() => 0), die: 0, moves: 0 }),
  fold: (state, event) => (event.type === "moved" ? { rungs: state.rungs.with(event.seat, event.rung), die: event.die ?? 0, moves: state.moves + 1 } : state),
  tell: (event, names) => `${does(names[event.seat], event.die ? "leaps" : "climbs")} to rung ${event.rung}.`,
  pause: (event) => (event.type === "moved" ? 600 : 0),
  terms: (options) => [`The top is rung ${options.top}.`],
  draw,
  draws,
};
