import { button, capital, die, does, h } from "../../../static/client/kit.js";
import { advice } from "./advice.js";

/** @import { Action, Pig } from "./types.js" */

const BUSTS = { double_six: "Two sixes bust.", any_one: "A 1 on either die busts, and two 1s also empty your bank." };
/** @type {Record<string, number>} */
const PAUSES = { rolled: 550, busted: 1100, held: 300 };
const CASUAL = "A casual game is unranked. The first seat starts, and on your turn you may end it for whoever has banked more.";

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
      return { ...state, ...passed(event), ended: event };
    case "held":
      return { ...state, ...passed(event), dice: [0, 0], ended: event };
    case "finished":
      return { ...state, turn: null };
    default:
      return state;
  }
}

/** @type {Pig["tell"]} */
function tell(event, names) {
  const name = names[event.seat];
  if (event.type === "first_turn") return `${does(name, "starts")}.`;
  if (event.type === "rolled") return `${name} rolled ${event.dice.join(" and ")}${event.round_score ? `, for ${event.round_score}` : ""}.`;
  if (event.type === "busted") return `${name} bust${event.lost ? `, and lost ${event.lost}` : ""}.`;
  return `${name} banked ${event.points}, for a total of ${event.score}.`;
}

/** @type {Pig["draw"]} */
function draw(scene) {
  const { game, state, names, actions, play, playing, better } = scene;
  const { wins, last, next } = advice(scene);
  const bust = state.ended?.type === "busted";
  const target = game.options.winning_score;
  /** @param {Action["type"]} type */
  const offer = (type) => actions.some((action) => action.type === type) && (() => play({ type }));
  /** @param {number} score @param {number} seat */
  const player = (score, seat) =>
    h(
      "div.player",
      { class: { active: state.turn === seat } },
      h("span.name", null, names[seat]),
      h("b.figure", null, score, h("small", null, ` / ${target}`)),
      h(
        "svg.track",
        { role: "img", "aria-label": `${score} of ${target}` },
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
      bust && h("b.stamp", { "aria-hidden": true, "data-key": state.rolls }, "Bust!"),
    ),
    h("p.round", null, "Round score ", h("b.figure", null, state.round)),
    h("div.advice", null, h("p.last", null, last && [h("span.name", null, names[last.seat]), h("span", null, last.text)]), h("p", { class: { wins } }, next)),
    better &&
      h(
        "div.moves",
        null,
        ["roll", "hold"].map((type) =>
          type === better.action.type ? button(".primary.large.better", false, null, `✓ ${capital(type)}`) : button(".large", false, null, capital(type)),
        ),
      ),
    playing &&
      h(
        "div.moves",
        null,
        button(wins ? ".large" : ".primary.large", offer("roll"), { "aria-keyshortcuts": "R", "data-next": !wins }, "Roll", cap("R")),
        button(wins ? ".primary.large" : ".large", offer("hold"), { "aria-keyshortcuts": "H", "data-next": wins }, wins ? "Hold to win" : "Hold", cap("H")),
        game.options.casual && button(".large", offer("end"), null, "End"),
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
  art: () => [die(6), die(3)],
  // Under `double_six` it is never right to hold before you can win, so there is nothing to decide.
  firstChoice: { bust: "any_one" },
  choices: { bust: { any_one: "Any 1 busts (a game of nerve)", double_six: "Only two 6s bust (mostly luck)" } },
  terms: (options) => [`The target is ${options.winning_score}.`, BUSTS[options.bust], ...(options.casual ? [CASUAL] : [])],
  start: () => ({ scores: [0, 0], round: 0, turn: null, dice: [0, 0], rolls: 0, ended: null }),
  pause: (event, mine) => (mine && event.type === "rolled" ? 0 : (PAUSES[event.type] ?? 0)),
  describe: (action, state) => `${capital(action.type)} at ${state.round}`,
  outlook: (value) => `Your chance to win is ${(100 * value).toFixed(1)}%.`,
  keepsTurn: (event) => event.type === "rolled",
  fold,
  tell,
  draw,
  draws,
};
