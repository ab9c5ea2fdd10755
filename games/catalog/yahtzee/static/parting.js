// After a game with the same dice: every turn side by side, and the roll at which the choices parted.

import { die, h } from "../../../static/client/kit.js";
import { BOXES } from "./words.js";

/** @import { Moment, Throw, Yahtzee } from "./types.js" */

/** By turn, and then by seat. A seat that left has no rolls in the later turns. @param {Moment[]} moments @param {number} seats */
export function turnsOf(moments, seats) {
  /** @type {Throw[][][]} */
  const turns = [];
  for (const [moment, { event }] of moments.entries()) {
    if (event.type !== "rolled" && event.type !== "scored") continue;
    turns[event.turn] ??= Array.from({ length: seats }, () => []);
    const throws = turns[event.turn][event.seat];
    const last = throws.at(-1);
    if (last && event.type === "scored") last.scored = event;
    if (event.type !== "rolled") continue;
    if (last) last.keep = event.kept;
    throws.push({ moment, dice: event.dice });
  }
  return turns;
}

/** The first roll after which two seats chose differently, or -1. Up to it, all had the same dice. @param {Throw[][]} turn */
export function partedAt(turn) {
  /** @param {number} roll */
  const choices = (roll) => turn.map((throws) => throws[roll]?.scored?.box ?? throws[roll]?.keep?.join()).filter((choice) => choice !== undefined);
  return [0, 1, 2].findIndex((roll) => new Set(choices(roll)).size > 1);
}

/** @param {Throw} thrown */
function inWords({ dice, keep, scored }) {
  const kept = keep && `, kept ${keep.map((position) => dice[position]).join(" ") || "none"}`;
  return `rolled ${dice.join(" ")}${kept ?? (scored ? `, chose ${BOXES[scored.box][0]}` : "")}`;
}

/** @type {Yahtzee["review"]} */
export function review(moments, game, names, seek) {
  const turns = game.options.same_dice && names.length > 1 ? turnsOf(moments, names.length) : [];
  if (!turns.length) return null;
  const order = [...names.keys()].sort((a, b) => Number(b === game.you?.seat) - Number(a === game.you?.seat));

  /** @param {Throw[]} throws @param {number} seat @param {number} parted */
  function column(throws, seat, parted) {
    const scored = throws.at(-1)?.scored;
    const rolls = throws.map((thrown, roll) =>
      h(
        "button.throw",
        { class: { parted: roll === parted }, "aria-label": `${names[seat]} ${inWords(thrown)}`, onclick: () => seek(thrown.moment) },
        thrown.dice.map((face, position) => h("span", { class: { kept: thrown.keep?.includes(position) } }, die(face))),
      ),
    );
    const result = scored ? [h("b", null, scored.points), ` in ${BOXES[scored.box][0]}`, h("small", null, `Total ${scored.total}`)] : "Not played out";
    return h("div", null, h("span.name", null, names[seat]), rolls, h("p", null, result));
  }

  const rows = turns.map((turn, index) => {
    const parted = partedAt(turn);
    const compared = turn.filter((throws) => throws.at(-1)?.scored).length > 1;
    const verdict = parted >= 0 ? `parted after roll ${parted + 1}` : compared ? "the same choices" : "nothing to compare";
    return h(
      "li",
      null,
      h("h3", null, `Turn ${index + 1}: ${verdict}`),
      h(
        "div.seats",
        null,
        order.map((seat) => column(turn[seat], seat, parted)),
      ),
    );
  });
  return h(
    "section.panel.yahtzee-parting",
    { "aria-label": "Where the choices parted" },
    h("h2", null, "Where the choices parted"),
    h("p.quiet.footnote", null, "Kept dice are gold. The choices parted after the framed roll. Choose a roll to see it on the board."),
    h("ol", { tabindex: 0, "aria-label": "Turns" }, rows),
  );
}
