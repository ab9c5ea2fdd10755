// What the table says: why things stand as they do, and what the viewer should do next.

import { signed, translator } from "../../../static/client/kit.js";

/** @import { Picture } from "./types.js" */

const { t, tn } = translator(import.meta.url);

/** @type {Record<string, string>} */
const SUITS = { D: t("diamonds"), C: t("clubs"), H: t("hearts"), S: t("spades") };
/** @type {Record<string, string>} */
const RANKS = { T: "10", J: t("jack"), Q: t("queen"), K: t("king"), A: t("ace") };

/** @param {string} card */
export const spoken = ([rank, suit]) => t("{rank} of {suit}", { rank: RANKS[rank] ?? rank, suit: SUITS[suit] });

/** @param {Picture} state */
export const isBidding = (state) => state.bids.includes(null);

/** A side's two bids, and its tricks, added up. @param {Picture} state @param {number} side */
export const contractOf = ({ bids, taken }, side) => ({ bid: (bids[side] ?? 0) + (bids[side + 2] ?? 0), taken: taken[side] + taken[side + 2] });

/** The first card of the trick being played, or null if the next card is a lead. @param {Picture} state */
const ledCard = ({ leader, taker, trick }) => (leader === null || taker !== null ? null : trick[leader]);

/** @param {Picture} state @param {string} card */
export function mayPlay(state, card) {
  const led = ledCard(state);
  /** @param {string} held */
  const fits = (held) => (led ? held[1] === led[1] : state.broken || held[1] !== "S");
  return fits(card) || !state.hand.some(fits);
}

/** What was led, why the trick went to its taker, or what the deal scored. @param {Picture} state @param {number | null} viewer */
export function explain(state, viewer) {
  const { gains, taker, trick } = state;
  const scored = state.turn === null && state.taken.reduce((sum, tricks) => sum + tricks) === 13;
  if (gains && (scored || isBidding(state))) {
    const [ours, theirs] = ((viewer ?? 0) % 2 ? [gains[1], gains[0]] : gains).map((gain) => signed(gain));
    if (viewer === null) return t("The sides scored {ours} and {theirs} in the last deal.", { ours, theirs });
    return t("Your side scored {ours} in the last deal, and the other {theirs}.", { ours, theirs });
  }
  if (isBidding(state)) return t("A side's contract is its two bids added up.");
  const [led, winner] = [ledCard(state), taker === null ? null : trick[taker]];
  if (led) return t("The {card} was led.", { card: spoken(led) });
  if (!winner) return t("The bids are open. Spades are trumps.");
  const card = spoken(winner);
  return winner[1] === "S"
    ? t("The {card} took the trick, as the highest trump.", { card })
    : t("The {card} took the trick, as the highest of the suit led.", { card });
}

/** Which cards the viewer may play, and why. @param {Picture} state */
function choice(state) {
  const led = ledCard(state);
  if (!led) return state.hand.every((card) => mayPlay(state, card)) ? t("Lead any card.") : t("Spades cannot be led until one has been played.");
  const suit = SUITS[led[1]];
  if (state.hand.some((card) => card[1] === led[1])) return t("Follow suit: play one of your {suit}.", { suit });
  return t("You have no {suit}, so you may play any card.", { suit });
}

/** What the viewer is playing for. @param {Picture} state @param {number} viewer */
function aim(state, viewer) {
  if (state.bids[viewer] === 0 && state.taken[viewer] === 0) return t("You bid nil, so try to take no trick.");
  const { bid, taken } = contractOf(state, viewer % 2);
  if (taken >= bid) return t("Your side has made its contract. Each extra trick is a bag.");
  const left = 13 - taken - contractOf(state, 1 - (viewer % 2)).taken;
  if (bid - taken > left) return t("Your side cannot make its contract in this deal.");
  return tn("Your side needs {count} more trick.", "Your side needs {count} more tricks.", bid - taken);
}

/** What to do now. @param {Picture} state @param {number} viewer @param {{ choosing: boolean, refused: boolean }} now */
export function prompt(state, viewer, { choosing, refused }) {
  if (state.turn === null) return "";
  if (isBidding(state)) {
    if (state.sealed[viewer]) return t("Your bid stays sealed until all four are in.");
    return refused ? t("Bid first: how many tricks will you take?") : t("How many tricks will you take? Nil promises none.");
  }
  if (refused) return t("Not that one. {reason}", { reason: choice(state) });
  return choosing ? choice(state) : aim(state, viewer);
}
