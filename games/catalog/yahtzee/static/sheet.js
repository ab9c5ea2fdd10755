// The score sheet: the totals, every seat's boxes, and the turns that need a word.

import { button, die, h, spaced } from "../../../static/client/kit.js";
import { chosen, hiddenProgress, seatOrder, TURNS, total } from "./cards.js";
import { BOXES, LOWER, reasons, ruleNow, UPPER, UPPER_TARGET, upperProgress } from "./words.js";

/** @import { Card, Scene, Score } from "./types.js" */

/** The page moves the focus without scrolling, which suits a finger but could leave a keyboard on a box out of sight. @param {{ target: Element }} event */
const reveal = ({ target }) => target.matches(":focus-visible") && target.scrollIntoView({ block: "nearest" });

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
  const attributes = {
    "aria-label": `${asking ? "Confirm" : "Score"} ${score.points} in ${spaced(score.box)}${bonus ? `, and a bonus of ${bonus}` : ""}`,
    "data-next": !canRoll && score === highest,
    onfocus: reveal,
    class: { zero: !score.points, unconfirmed: asking },
  };
  return button(".offer", press, attributes, asking ? "0?" : score.points, bonus > 0 && h("small", null, `+${bonus}`));
}

/** Each seat's latest turn, and every turn with a joker or a bonus, newest first. @param {Scene} scene @param {Card[]} cards */
function notes(scene, cards) {
  const turns = seatOrder(scene).flatMap((seat) => cards[seat].turns.map((turn, index) => ({ ...turn, number: index + 1 })));
  const worthTelling = turns.filter((turn) => turn.number === cards[turn.seat].turns.length || reasons(turn).length);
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
        h("p", null, h("b", null, scene.names[turn.seat]), `, turn ${turn.number}: ${turn.points} in ${BOXES[turn.box][0]}. `, reasons(turn).join(" ")),
      ),
    );
  return lines.length > 0 && h("ul.turns", { "aria-label": "Latest turns and bonuses" }, lines);
}

/** @param {Scene} scene @param {Card[]} cards */
export function sheet(scene, cards) {
  const { game, seat, names, actions, better } = scene;
  const scores = actions.filter((action) => action.type === "score");
  const order = seatOrder(scene);
  const first = cards[order[0]];
  const hidden = (/** @type {number} */ s) => hiddenProgress(scene, s) !== null;
  // On a phone a column has room for three letters.
  const bots = game.seats.filter(({ seat, bot, user }) => (bot || user?.is_bot) && seat !== scene.seat);
  const loneBot = bots.length === 1 ? bots[0].seat : null;

  /** @param {string} name @param {Child} rule @param {(card: Card, seat: number) => Child} cell @param {boolean} [special] */
  const row = (name, rule, cell, special) =>
    h(
      "tr",
      { class: { special } },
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
        return h("span.better", { role: "img", "aria-label": "The better box" }, "✓");
      const turn = card.turns.find((filled) => filled.box === box);
      const bonus = turn?.yahtzee_bonus ? h("small", null, `+${turn.yahtzee_bonus}`) : null;
      return turn && h("span.filled", { class: { latest: turn === card.turns.at(-1) } }, turn.points, bonus);
    };
    return row(BOXES[box][0], rule, cell, rule !== BOXES[box][1]);
  }

  /** @param {Card} card */
  function towardsBonus(card) {
    const { sum, bonus } = upperProgress(card);
    return [bonus ? h("b", null, `+${bonus}`) : sum, h("progress", { max: UPPER_TARGET, value: sum, "aria-label": "Towards the bonus" })];
  }

  /** @param {string} title @param {Child} rows */
  function section(title, rows) {
    const heads = order.map((s) => h("th", { scope: "col", title: names[s] }, h("span.name", null, s === loneBot ? "Bot" : names[s])));
    return h("table", null, h("thead", null, h("tr", null, h("th", { scope: "col" }, title), heads)), h("tbody", null, rows));
  }

  /** @param {number} s */
  const standing = (s) => (hidden(s) ? h("span.progress", null, `${hiddenProgress(scene, s)} of ${TURNS} boxes`) : h("b.figure", null, total(cards[s])));
  const totals = order.map((s) => h("li", null, h("span.name", null, names[s]), standing(s)));
  return h(
    "section.panel.sheet",
    { "aria-label": "Score cards", class: { crowded: cards.length > 2 } },
    h("ul.totals", { "aria-label": "Totals" }, totals),
    section("Upper", [UPPER.map(boxRow), row(`+35 at ${UPPER_TARGET}`, hidden(order[0]) ? "In Ones to Sixes" : upperProgress(first).text, towardsBonus)]),
    section("Lower", LOWER.map(boxRow)),
    order.some(hidden) && h("p.why", null, "Everybody gets the same dice, so other cards stay hidden until the game ends."),
    notes(scene, cards),
  );
}
