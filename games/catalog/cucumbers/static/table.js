// What the table says, and where the cards of the hand lie.

import { plural } from "../../../static/client/kit.js";

/** @import { State, Words } from "./types.js" */

/** The trick on the table, from 1. @param {State} state */
export const trickNumber = ({ taker, tricks }) => (taker === null ? tricks + 1 : tricks);

/**
 * The hand as it was dealt. A played card leaves a gap, so that no other card moves or changes
 * its key. Of equal cards, the gap is where the player tapped.
 * @param {State} state @param {number[]} tapped
 */
export function places({ dealt, hand }, tapped) {
  const left = [...hand];
  const all = dealt.map((card) => ({ card, gone: true }));
  const untappedFirst = [...all.filter((_, place) => !tapped.includes(place)).reverse(), ...tapped.map((place) => all[place]).reverse()];
  for (const place of new Set(untappedFirst)) {
    if (!left.includes(place?.card)) continue;
    left.splice(left.indexOf(place.card), 1);
    place.gone = false;
  }
  return all;
}

/**
 * Why the latest trick went to its taker, and what came of it. It stays up until the next trick is taken.
 * @param {State} state @param {number | null} viewer @returns {Words}
 */
export function explain({ taken, cost, tricks, leader, out }, viewer) {
  if (leader === null) return [];
  /** @param {number} seat */
  const leads = (seat) => (seat === viewer ? "lead" : "leads");
  if (!taken) return [leader, ` ${leads(leader)} first, by the luck of the draw.`];
  const { seat, card, equals } = taken;
  const how =
    equals > 1 ? `the ${equals > 2 ? "last" : "later"} of ${equals === 2 ? "two" : equals === 3 ? "three" : "four"} ${card}s` : `the highest card, ${card}`;
  if (tricks > 0 && tricks < 7) return [seat, ` took trick ${tricks} with ${how}, and so ${leads(seat)} trick ${tricks + 1}.`];
  const price = cost ? `${plural(cost.cucumbers, "cucumber")}${cost.doubled ? ", doubled by a 1" : ""}` : "";
  if (tricks === 7) return [seat, ` took trick 7 with ${how}${price && `, and got ${price}`}.${cost && out[seat] ? " Over five is out." : ""}`];
  if (leader === seat) return [seat, ` took trick 7 (${price}), and so ${leads(seat)} this round.`];
  return [seat, ` took trick 7 and went out. Next in line, `, leader, ` ${leads(leader)}.`];
}

/**
 * What to do now. `restriction` is the server's reason why some cards cannot be played.
 * @param {State} state @param {{ choosing: boolean, restriction: string | null, refused: boolean }} viewer
 */
export function prompt({ turn, tricks, trick, taker }, { choosing, restriction, refused }) {
  if (turn === null || tricks === 7) return "";
  if (refused) return `Not that one. ${restriction}`;
  if (tricks === 6) return "Trick 7 costs its taker the cucumbers on their card, doubled if anyone plays a 1.";
  if (!choosing) return "Only trick 7 costs cucumbers, so save a low card for it.";
  if (taker !== null || trick.length === 0) return "Lead any card.";
  return restriction ?? "You may play any of your cards.";
}
