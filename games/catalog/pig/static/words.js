// What the board says: the log's sentences, and the words under the dice.

import { isYou, translator } from "../../../static/client/kit.js";

/** @import { Ended, Pig, Scene } from "./types.js" */

const { t } = translator(import.meta.url);

/** @type {Pig["tell"]} */
export function tell(event, names) {
  const name = names[event.seat];
  const you = isYou(name);
  if (event.type === "first_turn") return you ? t("You start.") : t("{name} starts.", { name });
  const values = { ...event, name };
  if (event.type === "held")
    return you ? t("You banked {points}, for a total of {score}.", values) : t("{name} banked {points}, for a total of {score}.", values);
  if (event.type === "busted" && event.lost) return you ? t("You bust, and lost {lost}.", values) : t("{name} bust, and lost {lost}.", values);
  if (event.type === "busted") return you ? t("You bust.") : t("{name} bust.", values);
  const [first, second] = event.dice;
  const roll = { name, first, second, round: event.round_score };
  if (roll.round) return you ? t("You rolled {first} and {second}, for {round}.", roll) : t("{name} rolled {first} and {second}, for {round}.", roll);
  // Two 1s bust only under the rule by which they also empty the bank.
  if (first === 1 && second === 1) return you ? t("You rolled two 1s, which empty your bank.") : t("{name} rolled two 1s, which empty their bank.", roll);
  return you ? t("You rolled {first} and {second}.", roll) : t("{name} rolled {first} and {second}.", roll);
}

/** How the last turn ended. @param {Ended} ended @param {string} name */
export function lastTurn(ended, name) {
  const [you, values] = [isYou(name), { ...ended, name }];
  if (ended.type === "held") return you ? t("You banked {points}.", values) : t("{name} banked {points}.", values);
  if (ended.wiped) return you ? t("Two 1s! Your bank is gone: you lost {lost}.", values) : t("Two 1s! {name}'s bank is gone: {lost} lost.", values);
  if (ended.lost) return you ? t("You rolled a bust and lost {lost}.", values) : t("{name} rolled a bust and lost {lost}.", values);
  return you ? t("You rolled a bust.") : t("{name} rolled a bust.", values);
}

/** The viewer's choice, if it is their turn, and whether holding wins. @param {Scene} scene */
export function advice({ game, state, seat, next }) {
  const { round, turn } = state;
  if (turn === null || turn !== seat || game.status !== "active") return { wins: false, text: "" };
  // The server's view is of the latest moment, so it says nothing about an earlier one.
  const wins = !next && game.state.hold_wins === true;
  if (wins) return { wins, text: t("Hold now, and you win with {score}.", { score: state.scores[turn] + round }) };
  if (game.options.bust === "any_one")
    return { wins, text: round ? t("Bank {round} now, or roll and risk it on any 1.", { round }) : t("Roll for points, but beware of any 1.") };
  return { wins, text: round ? t("Bank {round} now, or roll and risk it on two 6s.", { round }) : t("Roll for points, but beware of two 6s.") };
}

/** @type {Pig["terms"]} */
export const terms = (options) => [
  t("The target is {target}.", { target: options.winning_score }),
  options.bust === "any_one" ? t("A 1 on either die busts, and two 1s also empty your bank.") : t("Two sixes bust."),
  ...(options.casual ? [t("A casual game is unranked. The first seat starts, and on your turn you may end it for whoever has banked more.")] : []),
];

/** @type {Pig["describe"]} */
export const describe = ({ type }, { round }) =>
  ({ roll: t("Roll at {round}", { round }), hold: t("Hold at {round}", { round }), end: t("End at {round}", { round }) })[type];
