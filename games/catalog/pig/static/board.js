import { button, die, h, translator } from "../../../static/client/kit.js";
import { advice, describe, lastTurn, tell, terms } from "./words.js";

/** @import { Action, Pig } from "./types.js" */

const { t, nameOf, percent } = translator(import.meta.url);

/** @type {Record<string, number>} */
const PAUSES = { rolled: 550, busted: 1100, held: 300 };

/** @type {Pig["fold"]} */
function fold(state, event) {
  /** @param {{ seat: number, score: number }} ended */
  const passed = ({ seat, score }) => ({ turn: 1 - seat, round: 0, scores: state.scores.with(seat, score) });
  switch (event.type) {
    case "first_turn":
      return { ...state, turn: event.seat };
    case "rolled":
      return { ...state, dice: event.dice, rolls: state.rolls + 1, round: event.round_score, ended: null };
    case "busted":
      return { ...state, ...passed(event), ended: { ...event, wiped: event.score < state.scores[event.seat] } };
    case "held":
      return { ...state, ...passed(event), dice: [0, 0], ended: event };
    case "finished":
      return { ...state, turn: null };
    default:
      return state;
  }
}

/** The two moves, with a tick on the one that the analysis prefers. @param {Action} best */
function betterMove(best) {
  const moves = Object.entries({ roll: t("Roll"), hold: t("Hold") });
  return h(
    "div.moves",
    null,
    moves.map(([type, label]) => (type === best.type ? button(".primary.large.better", false, null, "✓ ", label) : button(".large", false, null, label))),
  );
}

/** @type {Pig["draw"]} */
function draw(scene) {
  const { game, state, names, actions, play, playing, better } = scene;
  const { wins, text } = advice(scene);
  const { ended } = state;
  const bust = ended?.type === "busted";
  const target = game.options.winning_score;
  /** @param {Action["type"]} type */
  const offer = (type) => actions.some((action) => action.type === type) && (() => play({ type }));
  /** @param {number} score @param {number} seat */
  const player = (score, seat) =>
    h(
      "div.player",
      { class: { active: state.turn === seat } },
      h("span.name", null, nameOf(names[seat])),
      h("b.figure", null, score, h("small", null, ` / ${target}`)),
      h(
        "svg.track",
        { role: "img", "aria-label": t("{score} of {target}", { score, target }) },
        h("rect.at-stake", { height: "100%", width: `${(100 * (score + (state.turn === seat ? state.round : 0))) / target}%` }),
        h("rect.banked", { height: "100%", width: `${(100 * score) / target}%` }),
      ),
    );
  /** @param {string} key */
  const cap = (key) => h("kbd", { "aria-hidden": true }, key);
  return h(
    "div.felt.pig",
    null,
    h("div.players", null, state.scores.map(player)),
    h(
      "div.dice",
      { class: { spent: bust } },
      state.dice.map((face) => die(face, state.rolls)),
    ),
    h(
      "p.round",
      null,
      h("span", null, t("Round score")),
      h("b.figure", null, state.round),
      bust && h("b.stamp", { "aria-hidden": true, "data-key": state.rolls }, ended.wiped ? t("Bank gone!") : t("Bust!")),
    ),
    better
      ? betterMove(better.action)
      : h("div.advice", null, h("p.last", { class: { wiped: ended?.wiped } }, ended && lastTurn(ended, names[ended.seat])), h("p", { class: { wins } }, text)),
    playing &&
      h(
        "div.moves",
        null,
        button(wins ? ".large" : ".primary.large", offer("roll"), { "aria-keyshortcuts": "R", "data-next": !wins }, t("Roll"), cap("R")),
        button(
          wins ? ".primary.large" : ".large",
          offer("hold"),
          { "aria-keyshortcuts": "H", "data-next": wins },
          wins ? t("Hold to win") : t("Hold"),
          cap("H"),
        ),
        game.options.casual && button(".large", offer("end"), null, t("End")),
      ),
  );
}

/** @type {NonNullable<Pig["draws"]>} */
async function* draws(events, chance, { options }) {
  const rolls = [0, 0];
  for (const event of events) {
    if (event.type === "first_turn" && !options.casual) yield [event, event.seat, await chance("first").below(2)];
    if (event.type === "rolled") yield [event, event.dice, await chance(`roll/${event.seat}/${rolls[event.seat]++}`).dice(2)];
  }
}

/** @type {Partial<Pig>} */
export default {
  tagline: t("Roll on, or bank it before you bust."),
  art: () => [die(6), die(3)],
  // Under `double_six` it is never right to hold before you can win, so there is nothing to decide.
  firstChoice: { bust: "any_one" },
  choices: { bust: { any_one: t("Any 1 busts (a game of nerve)"), double_six: t("Only two 6s bust (mostly luck)") } },
  start: () => ({ scores: [0, 0], round: 0, turn: null, dice: [0, 0], rolls: 0, ended: null }),
  pause: (event, mine) => (mine && event.type === "rolled" ? 0 : (PAUSES[event.type] ?? 0)),
  outlook: (value) => t("Your chance to win is {chance}.", { chance: percent(value, 1) }),
  keepsTurn: (event) => event.type === "rolled",
  // Players tap Roll in a rhythm, but a roll that they have not thought about must not risk a won game.
  mayQueue: (action, { game }) => action.type === "roll" && !game.state.hold_wins,
  fold,
  tell,
  terms,
  describe,
  draw,
  draws,
};
