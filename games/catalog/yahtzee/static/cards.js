// The score cards as the log tells them, and what the player has chosen but not yet sent.

/** @import { Card, Choice, Scene, Yahtzee } from "./types.js" */

export const TURNS = 13;
export const NO_DICE = { dice: [0, 0, 0, 0, 0], thrown: [], kept: [], rolls: 0 };
export const BLANK = { ...NO_DICE, turns: [] };

/** @type {Yahtzee["fold"]} */
export function fold(state, event) {
  if (event.type !== "rolled" && event.type !== "scored") return state;
  const card = state.cards[event.seat];
  /** @param {Partial<Card>} changes */
  const changed = (changes) => ({ mover: event.seat, cards: state.cards.with(event.seat, { ...card, ...changes }) });
  if (event.type === "scored") return changed({ ...NO_DICE, turns: [...card.turns, { ...event, dice: card.dice }] });
  const thrown = event.dice.map((_, i) => (event.kept.includes(i) ? card.thrown[i] : `${event.seat}.${event.turn}.${event.roll}`));
  return changed({ dice: event.dice, thrown, kept: event.kept, rolls: event.roll + 1 });
}

/** @param {Card} card */
export const total = (card) => card.turns.at(-1)?.total ?? 0;

/**
 * How many boxes a hidden card has filled, or null if the card is not hidden. No event tells it, so it comes from the server's view.
 * @param {Scene} scene @param {number} owner @returns {number | null}
 */
export function hiddenProgress({ game, seat }, owner) {
  if (!game.options.same_dice || game.status === "finished" || owner === seat) return null;
  return /** @type {{ cards: { filled: number }[] }} */ (game.state).cards[owner].filled;
}

/** A bot fills its card at once, so a player is shown as many of its turns as they have had. @param {Scene} scene @returns {Card[]} */
export function shownCards({ game, state, seat, playing }) {
  if (!playing || seat === null) return state.cards;
  const had = state.cards[seat].turns.length;
  return state.cards.map((card, s) => (game.seats[s].bot ? { ...BLANK, turns: card.turns.slice(0, had) } : card));
}

/** @type {Yahtzee["withholds"]} */
export function withholds(event, state, { you, seats, status }) {
  if (!you || seats[you.seat].out || status !== "active" || (event.type !== "rolled" && event.type !== "scored")) return false;
  return Boolean(seats[event.seat].bot) && event.turn >= state.cards[you.seat].turns.length;
}

/** The seats, with the viewer's first. @param {Scene} scene */
export const seatOrder = ({ state, seat }) => [...state.cards.keys()].sort((a, b) => Number(b === seat) - Number(a === seat));

/**
 * A short mark for each name that begins like another, such as "E2" for "Easy bot (2)", and null for the rest.
 * On a phone a column has room for only a few letters, and these would not tell such names apart.
 * @param {string[]} names
 */
export function marksFor(names) {
  const initials = names.map(
    (name) =>
      name
        .normalize("NFKC")
        .match(/[\p{L}\p{N}]/u)?.[0]
        .toUpperCase() ?? "#",
  );
  // Where it can, a name keeps the number that it came with.
  const wanted = names.map((name, index) => initials[index] + (name.match(/ \((\d)\)$/)?.[1] ?? ""));
  const taken = new Set(wanted);
  return initials.map((initial, index) => {
    if (initials.indexOf(initial) === initials.lastIndexOf(initial)) return null;
    if (wanted[index] !== initial && wanted.indexOf(wanted[index]) === index) return wanted[index];
    let number = 1;
    while (taken.has(initial + number)) number++;
    taken.add(initial + number);
    return initial + number;
  });
}

/**
 * The choice for the roll on the table, which starts with the dice kept for it. A choice for another roll is left
 * in place, since after a reload the board is drawn before the log arrives.
 * @param {Scene["scratch"]} scratch @param {Card} card @returns {Choice}
 */
export function chosen(scratch, card) {
  const roll = `${card.turns.length}.${card.rolls}`;
  scratch.showing = roll;
  return scratch.choice?.roll === roll ? scratch.choice : { roll, keep: card.kept };
}
