// The score sheet: the totals, every seat's boxes, and the turns that need a word.

import { button, die, h, sentences, translator } from "../../../static/client/kit.js";
import { chosen, hiddenProgress, marksFor, seatOrder, TURNS, total } from "./cards.js";
import { BOXES, boxName, LOWER, reasons, ruleNow, UPPER, UPPER_TARGET, upperProgress } from "./words.js";

/** @import { Card, Scene, Score } from "./types.js" */

const { t, nameOf } = translator(import.meta.url);

/** The page moves the focus without scrolling, which suits a finger but could leave a keyboard on a box out of sight. @param {{ target: Element }} event */
const reveal = ({ target }) => target.matches(":focus-visible") && target.scrollIntoView({ block: "nearest" });

/** What the sheet last scrolled to. It scrolls only once for each, so that the player can scroll away. */
let followed = "";

/** Scrolls the sheet, and not the page, to the box of a hint, of a better move, or that a replay has just filled. @param {Scene} scene */
function follow({ state, scratch, better, replaying }) {
  const hinted = scratch.hint?.roll === scratch.showing ? scratch.hint?.box : undefined;
  const { turns } = state.cards[state.mover];
  const box = better?.action.type === "score" ? better.action.box : replaying ? turns.at(-1)?.box : hinted;
  if (followed === (box ?? "")) return;
  followed = box ?? "";
  // The page has yet to put this drawing in place.
  requestAnimationFrame(() => {
    const row = document.querySelector(`.yahtzee [data-box="${box}"]`);
    const scroller = row?.closest(".sheet");
    if (!row || !scroller) return;
    const [inner, outer] = [row.getBoundingClientRect(), scroller.getBoundingClientRect()];
    if (inner.top < outer.top || inner.bottom > outer.bottom) scroller.scrollTop += inner.top - outer.top - (outer.height - inner.height) / 2;
  });
}

/** An offer's label for screen readers. @param {Score} score @param {number} bonus @param {boolean} asking */
function labelOf({ points, box }, bonus, asking) {
  const values = { points, bonus, box: boxName(box) };
  if (asking) return bonus ? t("Confirm {points} in {box}, and a bonus of {bonus}", values) : t("Confirm {points} in {box}", values);
  return bonus ? t("Score {points} in {box}, and a bonus of {bonus}", values) : t("Score {points} in {box}", values);
}

/** A box that the player may fill. While a roll is left, a zero takes two presses. @param {Scene} scene @param {Card} card @param {Score} score */
function offer({ actions, play, scratch, redraw }, card, score) {
  const choice = chosen(scratch, card);
  const canRoll = actions.some((action) => action.type === "roll");
  const asking = choice.zero === score.box;
  function press() {
    if (score.points || !canRoll || asking) return play(score);
    scratch.choice = { ...choice, zero: score.box };
    redraw();
  }
  const scores = actions.filter((action) => action.type === "score");
  const highest = scores.reduce((best, other) => ((other.points ?? 0) > (best.points ?? 0) ? other : best));
  const bonus = (score.upper_bonus ?? 0) + (score.yahtzee_bonus ?? 0);
  const hinted = scratch.hint?.roll === choice.roll && scratch.hint?.box === score.box;
  const attributes = {
    "aria-label": labelOf(score, bonus, asking),
    "aria-description": hinted ? t("The hint's box") : null,
    "data-next": !canRoll && score === highest,
    onfocus: reveal,
    class: { zero: !score.points, unconfirmed: asking, hinted },
  };
  return button(".offer", press, attributes, asking ? "0?" : score.points, bonus > 0 && h("small", null, `+${bonus}`));
}

/** Each seat's latest turn, and every turn with a joker or a bonus, newest first. @param {Scene} scene @param {Card[]} cards */
function notes(scene, cards) {
  const turns = seatOrder(scene).flatMap((seat) => cards[seat].turns.map((turn, index) => ({ ...turn, number: index + 1 })));
  const worthTelling = turns.filter((turn) => turn.number === cards[turn.seat].turns.length || reasons(turn).length);
  /** @param {(typeof turns)[number]} turn */
  function inWords(turn) {
    const values = { name: nameOf(scene.names[turn.seat]), turn: turn.number, points: turn.points, box: boxName(turn.box) };
    return sentences(t("{name}, turn {turn}: {points} in {box}.", values), ...reasons(turn));
  }
  const lines = worthTelling
    .sort((a, b) => b.number - a.number)
    .map((turn) =>
      h(
        "li",
        null,
        h(
          "span.dice",
          { role: "img", "aria-label": turn.dice.join(" ") },
          turn.dice.map((face) => die(face)),
        ),
        h("p", null, inWords(turn)),
      ),
    );
  return lines.length > 0 && h("ul.turns", { "aria-label": t("Latest turns and bonuses") }, lines);
}

/** @param {Scene} scene @param {Card[]} cards */
export function sheet(scene, cards) {
  const { game, seat, names, actions, better } = scene;
  const scores = actions.filter((action) => action.type === "score");
  const order = seatOrder(scene);
  const first = cards[order[0]];
  const hidden = (/** @type {number} */ s) => hiddenProgress(scene, s) !== null;
  const bots = game.seats.filter(({ seat, bot, user }) => (bot || user?.is_bot) && seat !== scene.seat);
  const loneBot = bots.length === 1 ? bots[0].seat : null;
  const heads = names.map((name, s) => (s === loneBot ? t("Bot") : nameOf(name)));
  const marks = marksFor(heads).map((mark, s) => (s === seat || s === loneBot ? null : mark));
  follow(scene);

  /** @param {string} name @param {Child} rule @param {(card: Card, seat: number) => Child} cell @param {Attributes} [attributes] */
  const row = (name, rule, cell, attributes) =>
    h(
      "tr",
      attributes,
      h("th", { scope: "row" }, name, h("small", null, rule)),
      order.map((s) => (hidden(s) ? h("td.veiled") : h("td", null, cell(cards[s], s)))),
    );

  /** @param {string} box */
  function boxRow(box) {
    const rule = ruleNow(box, first, scores);
    /** @param {Card} card @param {number} column */
    const cell = (card, column) => {
      const score = column === seat && scores.find((legal) => legal.box === box);
      if (score) return offer(scene, card, score);
      if (better?.seat === column && better.action.type === "score" && better.action.box === box)
        return h("span.better", { role: "img", "aria-label": t("The better box") }, "✓");
      const turn = card.turns.find((filled) => filled.box === box);
      const bonus = turn?.yahtzee_bonus ? h("small", null, `+${turn.yahtzee_bonus}`) : null;
      return turn && h("span.filled", { class: { latest: turn === card.turns.at(-1) } }, turn.points, bonus);
    };
    return row(boxName(box), rule, cell, { "data-box": box, class: { special: rule !== BOXES[box][1] } });
  }

  /** @param {Card} card */
  function towardsBonus(card) {
    const { sum, bonus } = upperProgress(card);
    return [bonus ? h("b", null, `+${bonus}`) : sum, h("progress", { max: UPPER_TARGET, value: sum, "aria-label": t("Towards the bonus") })];
  }

  /** @param {string} title @param {Child} rows */
  function section(title, rows) {
    const columns = order.map((s) =>
      h(
        "th",
        { scope: "col", title: nameOf(names[s]), "aria-label": marks[s] && names[s] },
        marks[s] ? h("span.mark", null, marks[s]) : h("span.name", null, heads[s]),
      ),
    );
    return h("table", null, h("thead", null, h("tr", null, h("th", { scope: "col" }, title), columns)), h("tbody", null, rows));
  }

  /** @param {number} s */
  const standing = (s) =>
    h(
      "li",
      null,
      h("span.name", null, nameOf(names[s])),
      marks[s] && h("span.mark", { "aria-hidden": true }, marks[s]),
      hidden(s)
        ? h("span.progress", null, t("{filled} of {all} boxes", { filled: hiddenProgress(scene, s), all: TURNS }))
        : h("b.figure", null, total(cards[s])),
    );
  const bonusRow = row(t("+35 at {target}", { target: UPPER_TARGET }), hidden(order[0]) ? t("In Ones to Sixes") : upperProgress(first).text, towardsBonus);
  return h(
    "section.panel.sheet",
    // With no box to focus, a keyboard needs the sheet itself in order to scroll it.
    { "aria-label": t("Score cards"), tabindex: scores.length ? null : 0, class: { crowded: cards.length > 2, packed: cards.length > 4 } },
    h("ul.totals", { "aria-label": t("Totals") }, order.map(standing)),
    section(t("Upper"), [UPPER.map(boxRow), bonusRow]),
    section(t("Lower"), LOWER.map(boxRow)),
    order.some(hidden) && h("p.why", null, t("Everybody gets the same dice, so other cards stay hidden until the game ends.")),
    notes(scene, cards),
  );
}
