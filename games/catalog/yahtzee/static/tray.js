// The felt: the dice, the Roll button and a line of advice.

import { button, die, h, whose } from "../../../static/client/kit.js";
import { chosen, hiddenProgress } from "./cards.js";
import { advice, fiveAlike } from "./words.js";

/** @import { Card, Scene } from "./types.js" */

/** @param {string | number} key */
const keyCap = (key) => h("kbd", { "aria-hidden": true }, key);

/** @param {Scene} scene @param {Card[]} cards */
export function tray(scene, cards) {
  const { state, seat, names, actions, play, playing, scratch, redraw, next, better } = scene;
  const holder = playing && seat !== null ? seat : (better?.seat ?? (next?.event.type === "scored" ? next.event.seat : state.mover));
  const card = cards[holder];
  const last = card.turns.at(-1);
  // An onlooker keeps seeing the dice that were scored. A player needs to see that a new turn has begun.
  const dice = playing || card.rolls || !last ? card.dice : last.dice;
  const choice = playing ? chosen(scratch, card) : { keep: better ? (better.action.type === "roll" ? (better.action.keep ?? []) : []) : card.kept };
  const { keep } = choice;
  const canKeep = card.rolls > 0 && actions.some((action) => action.type === "roll");
  // The rules allow a roll that keeps all five, but no player means to make one.
  const canRoll = actions.some((action) => action.type === "roll") && keep.length < dice.length;

  /** @param {number} face @param {number} position */
  function keeper(face, position) {
    const kept = keep.includes(position);
    const onclick = () => {
      if (!canKeep) return;
      scratch.choice = { roll: choice.roll, keep: kept ? keep.filter((other) => other !== position) : [...keep, position] };
      redraw();
    };
    const label = face ? `Keep die ${position + 1}, showing ${face}` : `Die ${position + 1}, not rolled`;
    const attributes = { onclick, "aria-disabled": !canKeep, "aria-pressed": kept, "aria-label": label, "aria-keyshortcuts": position + 1 };
    return h("button.keeper", attributes, die(face, card.thrown[position]), playing && keyCap(position + 1));
  }

  const scores = actions.filter((action) => action.type === "score");
  const caption = hiddenProgress(scene, holder) === null ? `${whose(names[holder])} dice` : "The dice are hidden until the game ends";
  const roll = () => play({ type: "roll", keep });
  return h(
    "div.felt.tray",
    null,
    h("div.dice", { class: { alike: fiveAlike(dice), advised: Boolean(better) } }, dice.map(keeper)),
    playing
      ? h("p.advice", { "aria-live": choice.zero || fiveAlike(dice) ? "polite" : "off" }, advice(card, scores, choice))
      : h("p.name", null, caption, better?.action.type === "roll" && (keep.length ? ": keep those marked" : ": roll all five")),
    playing &&
      button(
        ".primary.large",
        canRoll && roll,
        { "aria-keyshortcuts": "R", "data-next": canRoll },
        "Roll",
        keyCap("R"),
        " ",
        h("small", null, `(${3 - card.rolls} left)`),
      ),
  );
}
