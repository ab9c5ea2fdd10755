// The board folds the game's events into a picture, and draws that picture.
// The server describes every part at /static/client/types/board.d.ts.

import { button, die, h, isYou, translator } from "../../../static/client/kit.js";

/**
 * @typedef {{ rungs: number[], die: number, moves: number }} Picture
 * @typedef {{ type: "moved", seat: number, die: number | null, rung: number }} Moved
 * @typedef {{ type: "climb" | "leap" }} Action
 * @typedef {Board<{ state: Picture, event: Moved, action: Action, options: { top: number }, scratch: object }>} Race
 */

// `t` gives its English back until you add a catalogue, such as locale/zh-hant.po beside rules.py.
const { t, nameOf } = translator(import.meta.url);

/** @type {Action["type"][]} */
const MOVES = ["climb", "leap"];

/** @param {Action} action */
const describe = (action) => (action.type === "climb" ? t("Climb") : t("Leap"));

/** @type {Race["tell"]} */
function tell(event, names) {
  const facts = { name: names[event.seat], rung: event.rung };
  if (isYou(facts.name)) return event.die ? t("You leap to rung {rung}.", facts) : t("You climb to rung {rung}.", facts);
  return event.die ? t("{name} leaps to rung {rung}.", facts) : t("{name} climbs to rung {rung}.", facts);
}

/** @type {Race["draw"]} */
function draw({ game, state, names, playing, actions, play }) {
  const { top } = game.options;
  const players = state.rungs.map((rung, seat) =>
    h(
      "div.player",
      null,
      h("span.name", null, nameOf(names[seat])),
      h("b.figure", null, `${rung} / ${top}`),
      h("progress", { value: rung, max: top, "aria-hidden": true }),
    ),
  );
  // A button with no handler is disabled, but keeps its place.
  const moves = MOVES.map((type) =>
    button(".primary.large", actions.some((action) => action.type === type) && (() => play({ type })), null, describe({ type })),
  );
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
  pause: (event) => (event.type === "moved" ? 600 : 0),
  terms: (options) => [t("The top is rung {top}.", options)],
  tagline: t("Climb safely, or leap and risk a fall."),
  describe,
  tell,
  draw,
  draws,
};
