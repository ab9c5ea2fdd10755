// The felt: the dice, the Roll button and a line of advice.

import { button, die, h, isYou, translator } from "../../../static/client/kit.js";
import { chosen, hiddenProgress } from "./cards.js";
import { advice, fiveAlike } from "./words.js";

/** @import { Card, Scene } from "./types.js" */

const { t, tn } = translator(import.meta.url);

/** @param {string | number} key */
const keyCap = (key) => h("kbd", { "aria-hidden": true }, key);

/** Whose dice these are, for somebody who is not playing, and at a mistake which to keep. @param {Scene} scene @param {number} holder */
function caption(scene, holder) {
  const [name, best] = [scene.names[holder], scene.better?.action];
  if (hiddenProgress(scene, holder) !== null) return t("The dice are hidden until the game ends");
  if (best?.type !== "roll") return isYou(name) ? t("Your dice") : t("{name}'s dice", { name });
  if (best.keep?.length) return isYou(name) ? t("Your dice: keep those marked") : t("{name}'s dice: keep those marked", { name });
  return isYou(name) ? t("Your dice: roll all five") : t("{name}'s dice: roll all five", { name });
}

/** @param {Scene} scene @param {Card[]} cards */
export function tray(scene, cards) {
  const { state, seat, actions, play, playing, scratch, redraw, next, better } = scene;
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
    const number = position + 1;
    const attributes = {
      onclick,
      "aria-disabled": !canKeep,
      "aria-pressed": kept,
      "aria-label": face ? t("Keep die {number}, showing {face}", { number, face }) : t("Die {number}, not rolled", { number }),
      "aria-keyshortcuts": number,
      "data-note": better ? t("keep") : t("kept"),
    };
    return h("button.keeper", attributes, die(face, card.thrown[position]), playing && keyCap(number));
  }

  const scores = actions.filter((action) => action.type === "score");
  const roll = () => play({ type: "roll", keep });
  return h(
    "div.felt.tray",
    null,
    h("div.dice", { class: { alike: fiveAlike(dice) } }, dice.map(keeper)),
    playing
      ? h("p.advice", { "aria-live": choice.zero || fiveAlike(dice) ? "polite" : "off" }, advice(card, scores, choice))
      : h("p.caption", null, caption(scene, holder)),
    playing &&
      button(
        ".primary.large",
        canRoll && roll,
        { "aria-keyshortcuts": "R", "data-next": canRoll },
        t("Roll"),
        keyCap("R"),
        " ",
        h("small", null, tn("({count} left)", "({count} left)", 3 - card.rolls)),
      ),
  );
}
