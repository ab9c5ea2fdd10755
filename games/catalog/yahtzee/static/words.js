// What the board says about boxes, jokers and bonuses. The points and the boxes on offer come from the server.

import { plural } from "../../../static/client/kit.js";
import { TURNS } from "./cards.js";

/** @import { Card, Choice, Score, Turn } from "./types.js" */

export const UPPER = ["ones", "twos", "threes", "fours", "fives", "sixes"];
export const LOWER = ["three_of_a_kind", "four_of_a_kind", "full_house", "small_straight", "large_straight", "yahtzee", "chance"];
export const UPPER_TARGET = 63;
const JOKER_BOXES = ["full_house", "small_straight", "large_straight"];

/** Each box's name and rule, short enough for half of a phone's width. @type {Record<string, [string, string]>} */
export const BOXES = {
  ones: ["Ones", "Add up the 1s"],
  twos: ["Twos", "Add up the 2s"],
  threes: ["Threes", "Add up the 3s"],
  fours: ["Fours", "Add up the 4s"],
  fives: ["Fives", "Add up the 5s"],
  sixes: ["Sixes", "Add up the 6s"],
  three_of_a_kind: ["3 of a kind", "3 alike: add all"],
  four_of_a_kind: ["4 of a kind", "4 alike: add all"],
  full_house: ["Full house", "3 + 2 alike: 25"],
  small_straight: ["Small straight", "4 in a row: 30"],
  large_straight: ["Large straight", "5 in a row: 40"],
  yahtzee: ["Yahtzee", "5 alike: 50"],
  chance: ["Chance", "Any dice: add all"],
};

/** @param {number[]} dice */
export const fiveAlike = (dice) => dice[0] > 0 && new Set(dice).size === 1;

/** Why a box got more than its rule gives. @param {Omit<Turn, "dice"> & { dice?: number[] }} turn */
export function reasons({ box, points, dice = [], upper_bonus, yahtzee_bonus }) {
  return [
    points > 0 && JOKER_BOXES.includes(box) && fiveAlike(dice) && "Five alike counted as a joker.",
    yahtzee_bonus > 0 && `+${yahtzee_bonus} for another five alike, with 50 in the Yahtzee box.`,
    upper_bonus > 0 && `+${upper_bonus} for reaching ${UPPER_TARGET} in Ones to Sixes.`,
  ].filter((reason) => reason !== false);
}

/** The line under a box's name: its rule, unless these dice make an exception. @param {string} box @param {Card} card @param {Score[]} scores */
export function ruleNow(box, card, scores) {
  const score = scores.find((legal) => legal.box === box);
  if (score?.upper_bonus) return `Earns the +${score.upper_bonus}`;
  if (score?.joker && JOKER_BOXES.includes(box)) return `Joker: ${score.points}`;
  return barred(box, card, scores) ? "Barred by joker" : BOXES[box][1];
}

/** @param {string} box @param {Card} card @param {Score[]} scores */
const barred = (box, card, scores) => scores.length > 0 && ![...scores, ...card.turns].some((other) => other.box === box);

/** How far a card is on the way to the upper bonus. @param {Card} card */
export function upperProgress({ turns }) {
  const upper = turns.filter(({ box }) => UPPER.includes(box));
  const sum = upper.reduce((all, { points }) => all + points, 0);
  const bonus = upper.find((turn) => turn.upper_bonus)?.upper_bonus ?? 0;
  const short = UPPER_TARGET - sum;
  return { sum, bonus, text: bonus ? `Reached ${UPPER_TARGET}` : upper.length === UPPER.length ? `Missed by ${short}` : `${short} more needed` };
}

/** @param {Card} card @param {Score[]} scores */
function aboutFiveAlike(card, scores) {
  const [{ box, joker, yahtzee_bonus }] = scores;
  if (scores.some((score) => score.box === "yahtzee")) return "Yahtzee! Five alike is worth 50 in the Yahtzee box.";
  const lead = yahtzee_bonus ? `Another Yahtzee: +${yahtzee_bonus}!` : "No bonus, as Yahtzee holds 0.";
  if (!joker)
    return yahtzee_bonus
      ? `${lead} No joker while ${BOXES[UPPER[card.dice[0] - 1]][0]} is open.`
      : "Yahtzee holds 0, so these dice earn no bonus and are no joker.";
  if (![...UPPER, ...LOWER].some((other) => barred(other, card, scores))) return `${lead} As a joker, it counts as a full house or a straight.`;
  return `${lead} A forced joker must go in ${UPPER.includes(box) ? `${BOXES[box][0]} while that` : "a lower box while one"} is open.`;
}

/** What to do next. @param {Card} card @param {Score[]} scores @param {Choice} choice */
export function advice(card, scores, { keep, zero }) {
  if (card.turns.length === TURNS) return "Your card is full.";
  if (!card.rolls) return `Turn ${card.turns.length + 1} of ${TURNS}. Roll the dice.`;
  if (zero) return `Take 0 in ${BOXES[zero][0]} with ${plural(3 - card.rolls, "roll")} left? Press the box again to confirm.`;
  if (scores.length && fiveAlike(card.dice)) return aboutFiveAlike(card, scores);
  if (card.rolls === 3) return "No rolls left. Choose a box.";
  return keep.length === card.dice.length ? "All five are kept. Choose a box." : "Pick dice to keep and roll the rest, or choose a box.";
}
