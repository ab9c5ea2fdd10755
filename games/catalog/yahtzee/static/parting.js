// After a game with the same dice: every turn side by side, and the roll at which the choices parted.

import { die, h, translator } from "../../../static/client/kit.js";
import { boxName } from "./words.js";

/** @import { Moment, Throw, Yahtzee } from "./types.js" */

const { t, nameOf } = translator(import.meta.url);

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

/** A roll's label for screen readers. @param {Throw} thrown @param {string} name */
function inWords({ dice, keep, scored }, name) {
  const roll = { name: nameOf(name), dice: dice.join(" ") };
  if (scored) return t("{name}: rolled {dice}, chose {box}", { ...roll, box: boxName(scored.box) });
  if (keep?.length) return t("{name}: rolled {dice}, kept {kept}", { ...roll, kept: keep.map((position) => dice[position]).join(" ") });
  return keep ? t("{name}: rolled {dice}, kept none", roll) : t("{name}: rolled {dice}", roll);
}

/** @param {Throw[][]} throws By seat. @param {number} turn */
function heading(throws, turn) {
  const roll = partedAt(throws) + 1;
  if (roll) return t("Turn {turn}: parted after roll {roll}", { turn, roll });
  const compared = throws.filter((own) => own.at(-1)?.scored).length > 1;
  return compared ? t("Turn {turn}: the same choices", { turn }) : t("Turn {turn}: nothing to compare", { turn });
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
        { class: { parted: roll === parted }, "aria-label": inWords(thrown, names[seat]), onclick: () => seek(thrown.moment) },
        thrown.dice.map((face, position) => h("span", { class: { kept: thrown.keep?.includes(position) } }, die(face))),
      ),
    );
    const result = scored
      ? [t("{points} in {box}", { points: scored.points, box: boxName(scored.box) }), h("small", null, t("Total {total}", { total: scored.total }))]
      : t("Not played out");
    return h("div", null, h("span.name", null, nameOf(names[seat])), rolls, h("p", null, result));
  }

  const rows = turns.map((turn, index) => {
    const parted = partedAt(turn);
    return h(
      "li",
      null,
      h("h3", null, heading(turn, index + 1)),
      h(
        "div.seats",
        null,
        order.map((seat) => column(turn[seat], seat, parted)),
      ),
    );
  });
  return h(
    "section.panel.yahtzee-parting",
    { "aria-label": t("Where the choices parted") },
    h("h2", null, t("Where the choices parted")),
    h("p.quiet.footnote", null, t("Kept dice are gold. The choices parted after the framed roll. Choose a roll to see it on the board.")),
    h("ol", { tabindex: 0, "aria-label": t("Turns") }, rows),
  );
}
