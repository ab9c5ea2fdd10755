// The board for a game that has none, and the defaults for those that do.

import { button } from "../board/button.js";
import { die } from "../board/die.js";
import { h } from "../board/dom.js";
import { capital, spaced } from "../board/english.js";
import { number, t, tn } from "../lib/language.js";
import { nameOf, sharesSides } from "../lib/words.js";

/** Any action or event, for a game that has no words of its own. @param {Api.Action | Api.Event} item */
export function plainly({ type, seat, visible_to, ...details }) {
  const parts = Object.entries(details).filter(([, value]) => value !== null);
  const text = parts.map(([key, value]) => `${spaced(key)} ${JSON.stringify(value)}`).join(", ");
  return text ? `${spaced(type)}: ${text}` : spaced(type);
}

/** @param {Api.Action} action */
const describe = (action) => capital(plainly(action));

/** @param {Api.Seat[]} seats @param {string[]} names */
const seating = (seats, names) =>
  seats.map(({ seat, side }) => {
    const values = { seat, name: nameOf(names[seat]), side: side + 1 };
    return sharesSides(seats) ? t("Seat {seat}: {name} (side {side})", values) : t("Seat {seat}: {name}", values);
  });

/** @type {Board} */
export default {
  bots: 1,
  simultaneous: false,
  reveals: false,
  draws: null,
  drawn: "dice",
  tagline: "",
  firstChoice: {},
  choices: {},
  art: () => die(5),
  terms: (options) => Object.entries(options).map(([key, value]) => `${capital(spaced(key))}: ${spaced(value)}.`),
  start: () => null,
  fold: (state) => state,
  pause: () => 0,
  mayQueue: () => false,
  keepsTurn: () => false,
  turnOf: null,
  withholds: () => false,
  tell: (event, names) => `${nameOf(names[event.seat ?? -1] ?? t("Game"))}: ${plainly(event)}.`,
  describe,
  points: (score) => tn("{count} point", "{count} points", score).replace("-", "−"),
  outlook: (value) => t("That is worth {value}.", { value: number(value, 2) }),
  suggest: () => {},
  review: () => null,

  draw({ game, names, actions, play }) {
    const facts = Object.entries(game.state).map(([key, value]) => [h("dt", null, capital(spaced(key))), h("dd", null, JSON.stringify(value))]);
    const buttons = actions.map((action) => button(".primary", () => play(action), null, describe(action)));
    return h("div.felt.stack", null, h("p", null, seating(game.seats, names).join(" · ")), h("dl.facts", null, facts), h("div.row.centred", null, buttons));
  },
};
