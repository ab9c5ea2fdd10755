// What the table says, and where the cards of the hand lie.

import { translator } from "../../../static/client/kit.js";

/** @import { State, Words } from "./types.js" */

const { t, tn } = translator(import.meta.url);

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

/** The card that the viewer must match, which is 0 for a lead. @param {State} state */
const toMatch = ({ taker, trick }) => (taker === null ? Math.max(0, ...trick.map(({ card }) => card)) : 0);

/** @param {State} state @param {number} card */
export const mayPlay = (state, card) => card >= toMatch(state) || card === state.hand[0];

/** Why the viewer may not play every card, or null if they may. @param {State} state */
function restriction(state) {
  if (state.hand.every((card) => mayPlay(state, card))) return null;
  const cards = { highest: toMatch(state), lowest: state.hand[0] };
  if (Math.max(...state.hand) < cards.highest) return t("You have no {highest} or higher, so play your lowest card, the {lowest}.", cards);
  if ([8, 11].includes(cards.highest)) return t("Play an {highest} or higher, or your lowest card, the {lowest}.", cards);
  return t("Play a {highest} or higher, or your lowest card, the {lowest}.", cards);
}

/** The card that took a trick, and why it did. @param {NonNullable<State["taken"]>} taken */
function winningCard({ card, equals }) {
  if (equals === 1) return t("the highest card, {card}", { card });
  if (equals === 2) return t("the later of two {card}s", { card });
  return equals === 3 ? t("the last of three {card}s", { card }) : t("the last of four {card}s", { card });
}

/** @param {NonNullable<State["cost"]>} cost */
function price({ cucumbers, doubled }) {
  if (doubled) return tn("{count} cucumber, doubled by a 1", "{count} cucumbers, doubled by a 1", cucumbers);
  return tn("{count} cucumber", "{count} cucumbers", cucumbers);
}

/** The sentence for `explain`, with {taker} and {leader} still to be filled. @param {State} state @param {number | null} viewer */
function explanation({ taken, cost, tricks, leader, out }, viewer) {
  if (!taken) return leader === viewer ? t("You lead first, by the luck of the draw.") : t("{leader} leads first, by the luck of the draw.");
  const yours = taken.seat === viewer;
  const facts = { trick: tricks, next: tricks + 1, card: winningCard(taken), cucumbers: cost && price(cost) };
  if (tricks > 0 && tricks < 7) {
    if (yours) return t("You took trick {trick} with {card}, and so lead trick {next}.", facts);
    return t("{taker} took trick {trick} with {card}, and so leads trick {next}.", facts);
  }
  if (tricks === 7 && !cost) return yours ? t("You took trick 7 with {card}.", facts) : t("{taker} took trick 7 with {card}.", facts);
  if (tricks === 7 && out[taken.seat]) {
    if (yours) return t("You took trick 7 with {card}, and got {cucumbers}. Over five is out.", facts);
    return t("{taker} took trick 7 with {card}, and got {cucumbers}. Over five is out.", facts);
  }
  if (tricks === 7)
    return yours ? t("You took trick 7 with {card}, and got {cucumbers}.", facts) : t("{taker} took trick 7 with {card}, and got {cucumbers}.", facts);
  // A new round has begun.
  if (leader === taken.seat) {
    return yours
      ? t("You took trick 7 ({cucumbers}), and so lead this round.", facts)
      : t("{taker} took trick 7 ({cucumbers}), and so leads this round.", facts);
  }
  if (yours) return t("You took trick 7 and went out. Next in line, {leader} leads.");
  if (leader === viewer) return t("{taker} took trick 7 and went out. Next in line, you lead.");
  return t("{taker} took trick 7 and went out. Next in line, {leader} leads.");
}

/**
 * Why the latest trick went to its taker, and what came of it. It stays up until the next trick is taken.
 * @param {State} state @param {number | null} viewer @returns {Words}
 */
export function explain(state, viewer) {
  const { leader, taken } = state;
  if (leader === null) return [];
  /** @type {Record<string, number | undefined>} */
  const seats = { leader, taker: taken?.seat };
  return explanation(state, viewer)
    .split(/\{(leader|taker)\}/)
    .map((piece, index) => (index % 2 ? (seats[piece] ?? "") : piece));
}

/** What to do now. @param {State} state @param {{ choosing: boolean, refused: boolean }} viewer */
export function prompt(state, { choosing, refused }) {
  if (state.turn === null || state.tricks === 7) return "";
  const reason = restriction(state);
  if (refused && reason) return t("Not that one. {reason}", { reason });
  if (state.tricks === 6) return t("Trick 7 costs its taker the cucumbers on their card, doubled if anyone plays a 1.");
  if (!choosing) return t("Only trick 7 costs cucumbers, so save a low card for it.");
  if (toMatch(state) === 0) return t("Lead any card.");
  return reason ?? t("You may play any of your cards.");
}
