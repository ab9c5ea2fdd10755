// The board for a game that has none, and the defaults for those that do.

import { die } from "../lib/die.js";
import { h } from "../lib/dom.js";
import { capital, plainly, sharesSides, spaced } from "../lib/old-words.js";
import { button } from "../lib/ui.js";

/** @param {Api.Action} action */
const describe = (action) => capital(plainly(action));

/** @type {Board} */
export default {
  bots: 1,
  simultaneous: false,
  reveals: false,
  draws: null,
  drawn: "dice",
  firstChoice: {},
  choices: {},
  art: () => die(5),
  terms: (options) => Object.entries(options).map(([key, value]) => `${capital(spaced(key))}: ${spaced(value)}.`),
  start: () => null,
  fold: (state) => state,
  pause: () => 0,
  keepsTurn: () => false,
  withholds: () => false,
  tell: (event, names) => `${names[event.seat ?? -1] ?? "Game"}: ${plainly(event)}.`,
  describe,
  outlook: (value) => `That is worth ${value.toFixed(2)}.`,
  suggest: () => {},
  review: () => null,

  draw({ game, names, actions, play }) {
    const facts = Object.entries(game.state).map(([key, value]) => [h("dt", null, capital(spaced(key))), h("dd", null, JSON.stringify(value))]);
    return h(
      "div.felt.stack",
      null,
      h("p", null, names.map((name, seat) => `Seat ${seat}: ${name}${sharesSides(game.seats) ? ` (side ${game.seats[seat].side + 1})` : ""}`).join(" · ")),
      h("dl.facts", null, facts),
      h(
        "div.row.centred",
        null,
        actions.map((action) => button(".primary", () => play(action), null, describe(action))),
      ),
    );
  },
};
