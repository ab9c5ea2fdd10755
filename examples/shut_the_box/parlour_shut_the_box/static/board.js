// There is no code for undo here. The page goes back to the picture from before the step.

import { button, die, h, isYou, translator } from "../../../static/client/kit.js";

/**
 * @typedef {{ boxes: number[][], turn: number, dice: number[], owed: number, rolls: number }} Picture
 * @typedef {{ type: "rolled", seat: number, dice: number[] }} Rolled
 * @typedef {Rolled | { type: "tile_shut", seat: number, tile: number } | { type: "stuck", seat: number }} Happening
 * @typedef {{ type: "shut", tile: number } | { type: "end_turn" }} Action
 * @typedef {Board<{ state: Picture, event: Happening, action: Action, options: Api.Options, scratch: object }>} Box
 */

const { t, nameOf } = translator(import.meta.url);

const TILES = [1, 2, 3, 4, 5, 6, 7, 8, 9];

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** @param {Action} action */
const describe = (action) => (action.type === "shut" ? t("Shut {tile}", action) : t("End turn"));

/** @type {Box["fold"]} */
function fold(state, event) {
  if (event.type === "rolled") return { ...state, turn: event.seat, dice: event.dice, owed: sum(event.dice), rolls: state.rolls + 1 };
  if (event.type === "finished") return { ...state, owed: 0 };
  if (event.type !== "tile_shut") return state;
  const open = state.boxes[event.seat].filter((tile) => tile !== event.tile);
  return { ...state, boxes: state.boxes.with(event.seat, open), owed: state.owed - event.tile };
}

/** @type {Box["tell"]} */
function tell(event, names) {
  const name = names[event.seat];
  if (event.type === "stuck") return isYou(name) ? t("You are stuck.") : t("{name} is stuck.", { name });
  if (event.type === "tile_shut") return isYou(name) ? t("You shut {tile}.", { tile: event.tile }) : t("{name} shuts {tile}.", { name, tile: event.tile });
  const total = sum(event.dice);
  return isYou(name) ? t("You roll {total}.", { total }) : t("{name} rolls {total}.", { name, total });
}

/** @type {Box["draw"]} */
function draw({ state, names, playing, actions, play }) {
  const players = state.boxes.map((open, seat) =>
    h("div.player", { class: { active: seat === state.turn } }, h("span.name", null, nameOf(names[seat])), h("b.figure", null, sum(TILES) - sum(open))),
  );
  /** @param {Action} action */
  const offer = (action) => actions.some((legal) => describe(legal) === describe(action)) && (() => play(action));
  const tiles = TILES.map((tile) => {
    const attributes = { "aria-label": describe({ type: "shut", tile }), class: { shut: !state.boxes[state.turn].includes(tile) } };
    return button("", offer({ type: "shut", tile }), attributes, tile);
  });
  const dice = state.dice.map((face) => die(face, state.rolls));
  return h(
    "div.felt.shut-the-box",
    null,
    h("div.players", null, players),
    h("div.dice", null, dice),
    h("p.prompt", null, state.owed > 0 && t("Still to shut: {owed}", { owed: state.owed })),
    h("div.tiles", null, tiles),
    playing && h("div.row.centred", null, button(".primary.large", offer({ type: "end_turn" }), null, t("End turn"))),
  );
}

/** @type {NonNullable<Box["draws"]>} */
async function* draws(events, chance) {
  const rolls = events.filter((event) => event.type === "rolled");
  for (const [number, roll] of rolls.entries()) yield [roll, roll.dice, await chance(`roll/${number}`).dice(2)];
}

/** @type {Partial<Box>} */
export default {
  start: (game) => ({ boxes: game.seats.map(() => TILES), turn: 0, dice: [0, 0], owed: 0, rolls: 0 }),
  pause: (event, mine) => (event.type === "stuck" ? 1200 : mine ? 0 : 600),
  tagline: t("Shut the tiles that add up to your roll."),
  fold,
  describe,
  tell,
  draw,
  draws,
};
