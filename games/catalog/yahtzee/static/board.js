import { die, h, isYou, sentences, translator } from "../../../static/client/kit.js";
import { BLANK, fold, NO_DICE, shownCards, withholds } from "./cards.js";
import { review } from "./parting.js";
import { sheet } from "./sheet.js";
import { tray } from "./tray.js";
import { boxName, reasons } from "./words.js";

/** @import { Yahtzee } from "./types.js" */

const { t, number } = translator(import.meta.url);

const JOKERS = {
  any_box: t("Five alike is a joker once your Yahtzee box holds 50."),
  free_choice: t("Five alike is a joker once your Yahtzee box and its own upper box are filled."),
  forced: t("Five alike is a joker once your Yahtzee box is filled, and goes in its own upper box if it can."),
};

const SAME_DICE = t(
  "Everybody gets the same dice, so choices decide. Other cards stay hidden until the end. It can be ranked only with two players, and sets no high score.",
);

/** @type {Yahtzee["tell"]} */
function tell(event, names) {
  const name = names[event.seat];
  if (event.type === "rolled") {
    const dice = event.dice.join(" ");
    return isYou(name) ? t("You rolled {dice}.", { dice }) : t("{name} rolled {dice}.", { name, dice });
  }
  const values = { name, points: event.points, box: boxName(event.box) };
  return sentences(isYou(name) ? t("You scored {points} in {box}.", values) : t("{name} scored {points} in {box}.", values), ...reasons(event));
}

/** @type {Yahtzee["describe"]} */
function describe(action, state, seat) {
  if (action.type === "score") return t("Score {box}", { box: boxName(action.box) });
  const { dice, rolls } = state.cards[seat];
  if (!action.keep) return rolls ? t("Roll all five again") : t("Roll");
  const faces = action.keep.map((position) => dice[position]);
  return t("Keep {dice}", { dice: faces.sort().join(" ") });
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
  turnOf: (state, seat) => state.cards[seat].turns.length,
  tagline: t("Five dice, three rolls, thirteen boxes."),
  choices: { joker: { any_box: t("Simple: any open box"), free_choice: t("Free choice: once its own box is filled"), forced: t("Forced: its own box first") } },
  art: () => [5, 5, 2, 5, 5].map((face) => die(face)),
  terms: (options) => [JOKERS[options.joker], ...(options.same_dice ? [SAME_DICE] : [])],
  start: (game) => ({ mover: 0, cards: game.seats.map(() => BLANK) }),
  suggest(action, scratch) {
    if (action.type === "roll") scratch.choice = { roll: scratch.showing, keep: action.keep ?? [] };
    else scratch.hint = { roll: scratch.showing, box: action.box };
  },
  outlook: (value) => t("You can expect {total} in all.", { total: number(value, 1) }),
  fold,
  withholds,
  tell,
  describe,
  draw,
  draws,
  review,
};
