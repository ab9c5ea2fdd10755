import { button, capital, die, h, spaced } from "../../../static/client/kit.js";

/** @import { Card, Scene, Yahtzee } from "./types.js" */

const UPPER = ["ones", "twos", "threes", "fours", "fives", "sixes"];
const LOWER = ["three_of_a_kind", "four_of_a_kind", "full_house", "small_straight", "large_straight", "yahtzee", "chance"];
const JOKERS = {
  any_box: "Five alike is a joker once your Yahtzee box holds 50.",
  free_choice: "Five alike is a joker once your Yahtzee box and its own upper box are filled.",
  forced: "Five alike is a joker once your Yahtzee box is filled, and goes in its own upper box if it can.",
};
const NO_DICE = { dice: [0, 0, 0, 0, 0], thrown: [], kept: [], rolls: 0 };

/** @type {Yahtzee["fold"]} */
function fold(state, event) {
  if (event.type !== "rolled" && event.type !== "scored") return state;
  const card = state.cards[event.seat];
  /** @param {Partial<Card>} changes */
  const changed = (changes) => ({ mover: event.seat, cards: state.cards.with(event.seat, { ...card, ...changes }) });
  if (event.type === "rolled") {
    const thrown = event.dice.map((_, i) => (event.kept.includes(i) ? card.thrown[i] : `${event.seat}.${event.turn}.${event.roll}`));
    return changed({ dice: event.dice, thrown, kept: event.kept, rolls: event.roll + 1 });
  }
  return changed({
    ...NO_DICE,
    boxes: { ...card.boxes, [event.box]: event.points },
    latest: event.box,
    upperBonus: card.upperBonus + event.upper_bonus,
    yahtzeeBonus: card.yahtzeeBonus + event.yahtzee_bonus,
    total: event.total,
  });
}

/** @type {Yahtzee["tell"]} */
function tell(event, names) {
  if (event.type === "rolled") return `${names[event.seat]} rolled ${event.dice.join(" ")}.`;
  const bonus = event.upper_bonus + event.yahtzee_bonus;
  return `${names[event.seat]} scored ${event.points} in ${spaced(event.box)}${bonus ? `, and a bonus of ${bonus}` : ""}.`;
}

/** @type {Yahtzee["describe"]} */
function describe(action, state, seat) {
  if (action.type === "score") return `Score ${spaced(action.box)}`;
  const { dice, rolls } = state.cards[seat];
  if (!action.keep) return rolls ? "Roll all five again" : "Roll";
  const faces = action.keep.map((position) => dice[position]);
  return `Keep ${faces.sort().join(" ")}`;
}

/** The dice that the player has marked. They start as those kept for the last roll. @param {Scene["scratch"]} scratch @param {Card} card */
function marked(scratch, card) {
  if (scratch.dice !== card.dice || !scratch.keep) scratch.keep = new Set(card.kept);
  scratch.dice = card.dice;
  return scratch.keep;
}

/** @param {Scene} scene */
function tray({ state, seat, names, actions, play, playing, scratch, redraw, next }) {
  const holder = playing && seat !== null ? seat : next?.event.type === "scored" ? next.event.seat : state.mover;
  const card = state.cards[holder];
  const keep = playing ? marked(scratch, card) : new Set(card.kept);
  const canRoll = actions.some((action) => action.type === "roll");
  const canKeep = canRoll && card.rolls > 0;
  // The rules allow a roll that keeps all five, but no player means to make one.
  const allKept = keep.size === card.dice.length;
  /** @param {number} face @param {number} position */
  const keeper = (face, position) => {
    const onclick = () => {
      if (!canKeep) return;
      if (!keep.delete(position)) keep.add(position);
      redraw();
    };
    const label = face ? `Keep die ${position + 1}, showing ${face}` : `Die ${position + 1}, not rolled`;
    const attributes = { onclick, "aria-disabled": !canKeep, "aria-pressed": keep.has(position), "aria-label": label };
    return h("button.keeper", attributes, die(face, card.thrown[position]));
  };
  const advice = ["Roll to start your turn.", "Tap dice to keep them, or choose a box.", "One roll left.", "Choose a box."];
  const full = Object.keys(card.boxes).length === 13;
  return h(
    "div.felt.stack.tray",
    null,
    h("div.dice", null, card.dice.map(keeper)),
    h("p", null, playing ? (full ? "Your card is full." : advice[allKept ? 3 : card.rolls]) : `${names[holder]}'s dice`),
    playing && button(".primary.large", canRoll && !allKept && (() => play({ type: "roll", keep: [...keep] })), null, `Roll (${3 - card.rolls} left)`),
  );
}

/** @param {Scene} scene */
function sheet({ state, seat, names, actions, play }) {
  const scores = actions.filter((action) => action.type === "score");
  const order = [...state.cards.keys()].sort((a, b) => Number(b === seat) - Number(a === seat));
  /** @param {string} style @param {string} label @param {(card: Card, seat: number) => Child} cell */
  const row = (style, label, cell) =>
    h(
      `tr${style}`,
      null,
      h("th", { scope: "row" }, label),
      order.map((s) => h("td", null, cell(state.cards[s], s))),
    );
  /** @param {string} box */
  const boxRow = (box) =>
    row("", capital(spaced(box)), (card, column) => {
      const action = column === seat && scores.find((legal) => legal.box === box);
      if (!action) return box in card.boxes && h("span", { class: { latest: card.latest === box } }, card.boxes[box]);
      const attributes = { "aria-label": `Score ${action.points} in ${spaced(box)}`, class: { zero: !action.points } };
      return button(".offer", () => play(action), attributes, action.points);
    });
  /** @param {Card} card */
  const bonus = (card) => {
    const sum = UPPER.reduce((total, box) => total + (card.boxes[box] ?? 0), 0);
    return [card.upperBonus ? "+35" : `${sum} / 63`, h("progress", { max: 63, value: sum, "aria-label": "Towards the bonus" })];
  };
  return h(
    "div.panel.sheet",
    { tabindex: 0, role: "region", "aria-label": "Score cards" },
    h(
      "table",
      null,
      h(
        "thead",
        null,
        h(
          "tr",
          null,
          h("td"),
          order.map((s) => h("th", { scope: "col" }, h("span.name", null, names[s]))),
        ),
      ),
      h(
        "tbody",
        null,
        UPPER.map(boxRow),
        row(".sum", "Bonus", bonus),
        LOWER.map(boxRow),
        state.cards.some((card) => card.yahtzeeBonus) && row("", "Yahtzee bonus", (card) => card.yahtzeeBonus),
        row(".sum.total", "Total", (card) => card.total),
      ),
    ),
  );
}

/** @type {NonNullable<Yahtzee["draws"]>} */
async function* draws(events, chance, { seats }) {
  const cards = seats.map(() => ({ turn: 0, roll: 0, dice: NO_DICE.dice }));
  for (const event of events) {
    if (event.type === "scored") cards[event.seat] = { turn: cards[event.seat].turn + 1, roll: 0, dice: NO_DICE.dice };
    if (event.type !== "rolled") continue;
    const card = cards[event.seat];
    const fresh = await chance(`roll/${event.seat}/${card.turn}/${card.roll++}`).dice(5);
    card.dice = fresh.map((face, position) => (event.kept.includes(position) ? card.dice[position] : face));
    yield [event, event.dice, card.dice];
  }
}

/** @type {Partial<Yahtzee>} */
export default {
  simultaneous: true,
  art: () => [5, 5, 2, 5, 5].map((face) => die(face)),
  terms: (options) => [JOKERS[options.joker]],
  start: (game) => ({ mover: 0, cards: game.seats.map(() => ({ ...NO_DICE, boxes: {}, upperBonus: 0, yahtzeeBonus: 0, total: 0 })) }),
  suggest(action, scratch) {
    if (action.type === "roll") scratch.keep = new Set(action.keep);
  },
  draw: (scene) => h("div.yahtzee", null, tray(scene), sheet(scene)),
  outlook: (value) => `You can expect ${value.toFixed(1)} in all.`,
  fold,
  tell,
  describe,
  draws,
};
