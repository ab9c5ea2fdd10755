import { die, h, spaced } from "../../../static/client/kit.js";
import { BLANK, fold, NO_DICE, shownCards, withholds } from "./cards.js";
import { review } from "./parting.js";
import { sheet } from "./sheet.js";
import { tray } from "./tray.js";
import { reasons } from "./words.js";

/** @import { Yahtzee } from "./types.js" */

const JOKERS = {
  any_box: "Five alike is a joker once your Yahtzee box holds 50.",
  free_choice: "Five alike is a joker once your Yahtzee box and its own upper box are filled.",
  forced: "Five alike is a joker once your Yahtzee box is filled, and goes in its own upper box if it can.",
};

const SAME_DICE =
  "Everybody gets the same dice, so choices decide. Other cards stay hidden until the end. It can be ranked only with two players, and sets no high score.";

/** @type {Yahtzee["tell"]} */
function tell(event, names) {
  if (event.type === "rolled") return `${names[event.seat]} rolled ${event.dice.join(" ")}.`;
  return [`${names[event.seat]} scored ${event.points} in ${spaced(event.box)}.`, ...reasons(event)].join(" ");
}

/** @type {Yahtzee["describe"]} */
function describe(action, state, seat) {
  if (action.type === "score") return `Score ${spaced(action.box)}`;
  const { dice, rolls } = state.cards[seat];
  if (!action.keep) return rolls ? "Roll all five again" : "Roll";
  const faces = action.keep.map((position) => dice[position]);
  return `Keep ${faces.sort().join(" ")}`;
}

/** @type {Yahtzee["draw"]} */
function draw(scene) {
  const cards = shownCards(scene);
  return h("div.yahtzee", null, tray(scene, cards), sheet(scene, cards));
}

/** @type {NonNullable<Yahtzee["draws"]>} */
async function* draws(events, chance, { seats, options }) {
  const cards = seats.map(() => ({ turn: 0, roll: 0, dice: NO_DICE.dice }));
  for (const event of events) {
    if (event.type === "scored") cards[event.seat] = { turn: cards[event.seat].turn + 1, roll: 0, dice: NO_DICE.dice };
    if (event.type !== "rolled") continue;
    const card = cards[event.seat];
    const fresh = await chance(`roll/${options.same_dice ? 0 : event.seat}/${card.turn}/${card.roll++}`).dice(5);
    card.dice = fresh.map((face, position) => (event.kept.includes(position) ? card.dice[position] : face));
    yield [event, event.dice, card.dice];
  }
}

/** @type {Partial<Yahtzee>} */
export default {
  simultaneous: true,
  reveals: true,
  keepsTurn: (event) => event.type === "rolled",
  art: () => [5, 5, 2, 5, 5].map((face) => die(face)),
  terms: (options) => [JOKERS[options.joker], ...(options.same_dice ? [SAME_DICE] : [])],
  start: (game) => ({ mover: 0, cards: game.seats.map(() => BLANK) }),
  suggest(action, scratch) {
    if (action.type === "roll") scratch.choice = { roll: scratch.showing, keep: action.keep ?? [] };
  },
  outlook: (value) => `You can expect ${value.toFixed(1)} in all.`,
  fold,
  withholds,
  tell,
  describe,
  draw,
  draws,
  review,
};
