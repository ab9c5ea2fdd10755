// What the board says about boxes, jokers and bonuses. The points and the boxes on offer come from the server.

import { sentences, translator } from "../../../static/client/kit.js";
import { TURNS } from "./cards.js";

/** @import { Card, Choice, Score, Turn } from "./types.js" */

const { t, tc, tn } = translator(import.meta.url);

export const UPPER = ["ones", "twos", "threes", "fours", "fives", "sixes"];
export const LOWER = ["three_of_a_kind", "four_of_a_kind", "full_house", "small_straight", "large_straight", "yahtzee", "chance"];
export const UPPER_TARGET = 63;
const JOKER_BOXES = ["full_house", "small_straight", "large_straight"];

/** Each box's name and rule, short enough for half of a phone's width. @type {Record<string, [string, string]>} */
export const BOXES = {
  ones: [t("Ones"), t("Add up the {face}s", { face: 1 })],
  twos: [t("Twos"), t("Add up the {face}s", { face: 2 })],
  threes: [t("Threes"), t("Add up the {face}s", { face: 3 })],
  fours: [t("Fours"), t("Add up the {face}s", { face: 4 })],
  fives: [t("Fives"), t("Add up the {face}s", { face: 5 })],
  sixes: [t("Sixes"), t("Add up the {face}s", { face: 6 })],
  three_of_a_kind: [t("3 of a kind"), t("3 alike: add all")],
  four_of_a_kind: [t("4 of a kind"), t("4 alike: add all")],
  full_house: [t("Full house"), t("3 + 2 alike: 25")],
  small_straight: [t("Small straight"), t("4 in a row: 30")],
  large_straight: [t("Large straight"), t("5 in a row: 40")],
  yahtzee: [tc("box", "Yahtzee"), t("5 alike: 50")],
  chance: [t("Chance"), t("Any dice: add all")],
};

/** @param {string} box */
export const boxName = (box) => BOXES[box][0];

/** @param {number[]} dice */
export const fiveAlike = (dice) => dice[0] > 0 && new Set(dice).size === 1;

/** Why a box got more than its rule gives. @param {Omit<Turn, "dice"> & { dice?: number[] }} turn */
export function reasons({ box, points, dice = [], upper_bonus, yahtzee_bonus }) {
  return [
    points > 0 && JOKER_BOXES.includes(box) && fiveAlike(dice) && t("Five alike counted as a joker."),
    yahtzee_bonus > 0 && t("+{bonus} for another five alike, with 50 in the Yahtzee box.", { bonus: yahtzee_bonus }),
    upper_bonus > 0 && t("+{bonus} for reaching {target} in Ones to Sixes.", { bonus: upper_bonus, target: UPPER_TARGET }),
  ].filter((reason) => reason !== false);
}

/** The line under a box's name: its rule, unless these dice make an exception. @param {string} box @param {Card} card @param {Score[]} scores */
export function ruleNow(box, card, scores) {
  const score = scores.find((legal) => legal.box === box);
  if (score?.upper_bonus) return t("Earns the +{bonus}", { bonus: score.upper_bonus });
  if (score?.joker && JOKER_BOXES.includes(box)) return t("Joker: {points}", { points: score.points });
  return barred(box, card, scores) ? t("Barred by joker") : BOXES[box][1];
}

/** @param {string} box @param {Card} card @param {Score[]} scores */
const barred = (box, card, scores) => scores.length > 0 && ![...scores, ...card.turns].some((other) => other.box === box);

/** How far a card is on the way to the upper bonus. @param {Card} card */
export function upperProgress({ turns }) {
  const upper = turns.filter(({ box }) => UPPER.includes(box));
  const sum = upper.reduce((all, { points }) => all + points, 0);
  const bonus = upper.find((turn) => turn.upper_bonus)?.upper_bonus ?? 0;
  const short = UPPER_TARGET - sum;
  if (bonus) return { sum, bonus, text: t("Reached {target}", { target: UPPER_TARGET }) };
  return { sum, bonus, text: upper.length === UPPER.length ? t("Missed by {short}", { short }) : tn("{count} more needed", "{count} more needed", short) };
}

/** @param {Card} card @param {Score[]} scores */
function aboutFiveAlike(card, scores) {
  const [{ box, joker, yahtzee_bonus }] = scores;
  if (scores.some((score) => score.box === "yahtzee")) return t("Yahtzee! Five alike is worth 50 in the Yahtzee box.");
  if (!joker && !yahtzee_bonus) return t("Yahtzee holds 0, so these dice earn no bonus and are no joker.");
  const lead = yahtzee_bonus ? t("Another Yahtzee: +{bonus}!", { bonus: yahtzee_bonus }) : t("No bonus, as Yahtzee holds 0.");
  if (!joker) return sentences(lead, t("No joker while {box} is open.", { box: boxName(UPPER[card.dice[0] - 1]) }));
  if (![...UPPER, ...LOWER].some((other) => barred(other, card, scores))) return sentences(lead, t("As a joker, it counts as a full house or a straight."));
  if (UPPER.includes(box)) return sentences(lead, t("A forced joker must go in {box} while that is open.", { box: boxName(box) }));
  return sentences(lead, t("A forced joker must go in a lower box while one is open."));
}

/** What to do next. @param {Card} card @param {Score[]} scores @param {Choice} choice */
export function advice(card, scores, { keep, zero }) {
  if (card.turns.length === TURNS) return t("Your card is full.");
  if (!card.rolls) return t("Turn {turn} of {turns}. Roll the dice.", { turn: card.turns.length + 1, turns: TURNS });
  if (zero) {
    const question = tn("Take 0 in {box} with {count} roll left?", "Take 0 in {box} with {count} rolls left?", 3 - card.rolls, { box: boxName(zero) });
    return sentences(question, t("Press the box again to confirm."));
  }
  if (scores.length && fiveAlike(card.dice)) return aboutFiveAlike(card, scores);
  if (card.rolls === 3) return t("No rolls left. Choose a box.");
  return keep.length === card.dice.length ? t("All five are kept. Choose a box.") : t("Pick dice to keep and roll the rest, or choose a box.");
}
