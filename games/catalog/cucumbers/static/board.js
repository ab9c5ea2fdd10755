import { button, h, plural } from "../../../static/client/kit.js";

/** @import { Cucumbers } from "./types.js" */

// How many cucumbers each card shows, by its number.
const PRINTED = [0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 4, 4, 4, 5];
/** @type {Record<string, number>} */
const PAUSES = { played: 450, trick_taken: 900, cucumbers_taken: 1800, knocked_out: 900 };

function cucumber(present = true) {
  return h(
    "svg.cucumber",
    { viewBox: "0 0 12 26", "aria-hidden": true, class: { absent: !present } },
    h("path", { d: "M7.5 1.5c2 0 3 2 2.6 4C9 11 9 15 10.5 20c.8 2.7-.8 4.5-2.7 4.5C5 24.5 2 20 2 13 2 6 4.5 1.5 7.5 1.5z" }),
    [6.2, 5, 6.4].map((cx, i) => h("circle", { cx, cy: 7.5 + 5.5 * i, r: 0.8 })),
  );
}

/** @param {number} number */
function face(number) {
  const cucumbers = PRINTED[number];
  return h(
    "span.card.cucumber-card",
    { role: "img", "aria-label": `card ${number}` },
    h("b", null, number),
    h("span.crop", null, cucumbers ? Array.from({ length: cucumbers }, () => cucumber()) : "×2"),
  );
}

/** @type {Cucumbers["fold"]} */
function fold(state, event, viewer) {
  switch (event.type) {
    case "round_started":
      return { ...state, round: event.round, turn: event.leader, tricks: 0, trick: [], taker: null, hand: [], dealtIn: state.out.map((out) => !out) };
    case "dealt":
      return event.seat === viewer ? { ...state, hand: event.hand.toSorted((a, b) => a - b) } : state;
    case "played": {
      const { seat } = event;
      // A finished trick stays on the table until the next card is led.
      const trick = [...(state.taker === null ? state.trick : []), event];
      const hand = seat === viewer ? state.hand.toSpliced(state.hand.indexOf(event.card), 1) : state.hand;
      const later = state.dealtIn.map((_, step) => (seat + step) % state.dealtIn.length);
      const turn = later.find((other) => state.dealtIn[other] && !trick.some((laid) => laid.seat === other));
      return { ...state, trick, hand, turn, taker: null };
    }
    case "trick_taken":
      return { ...state, taker: event.seat, turn: event.seat, tricks: state.tricks + 1 };
    case "cucumbers_taken":
      return { ...state, cucumbers: state.cucumbers.with(event.seat, event.total) };
    case "knocked_out":
    case "withdrew":
      return { ...state, out: state.out.with(event.seat, true) };
    case "finished":
      return { ...state, turn: null };
    default:
      return state;
  }
}

/** @type {Cucumbers["tell"]} */
function tell(event, names) {
  if (event.type === "round_started") return `Round ${event.round + 1}. ${names[event.leader]} leads.`;
  if (event.type === "dealt") return `Your cards are ${event.hand.toSorted((a, b) => a - b).join(", ")}.`;
  const name = names[event.seat];
  if (event.type === "played") return `${name}${event.automatic ? "'s hand" : ""} played ${event.card}.`;
  if (event.type === "trick_taken") return `${name} took the trick.`;
  if (event.type === "knocked_out") return `${name} is out.`;
  return `${name} took ${plural(event.cucumbers, "cucumber")}${event.doubled ? " (doubled by a 1)" : ""}, and has ${event.total}.`;
}

/** @type {Cucumbers["draw"]} */
function draw({ state, seat, names, actions, play }) {
  /** @param {number} count @param {number} index */
  const player = (count, index) => {
    const laid = state.trick.find((played) => played.seat === index);
    return h(
      "div.player",
      { class: { active: state.turn === index, out: state.out[index] } },
      h("span.name", null, names[index]),
      h(
        "span.jar",
        { role: "img", "aria-label": plural(count, "cucumber") },
        [1, 2, 3, 4, 5].map((n) => cucumber(n <= count)),
        h("b", null, count),
      ),
      h("span.spot", { "data-key": laid?.card, class: { taken: state.taker === index } }, laid ? face(laid.card) : state.out[index] && "Out"),
    );
  };
  /** @param {number} number */
  const inHand = (number) => {
    const action = actions.find((legal) => legal.card === number);
    return button(".held", action && (() => play(action)), { "aria-label": `Play ${number}` }, face(number));
  };
  const trick = state.taker === null ? state.tricks + 1 : state.tricks;
  const caption = state.taker === null ? `trick ${trick} of 7` : `${names[state.taker]} took trick ${trick} of 7`;
  return h(
    "div.felt.stack.cucumbers",
    null,
    h("div.players", null, state.cucumbers.map(player)),
    h("p", null, `Round ${state.round + 1} · ${caption}`),
    seat !== null &&
      state.turn !== null &&
      h("div.hand", { role: "group", "aria-label": "Your hand", class: { choosing: actions.length } }, state.hand.map(inHand)),
  );
}

/** @type {NonNullable<Cucumbers["draws"]>} */
async function* draws(events, chance, { seats }) {
  let deck = /** @type {number[]} */ ([]);
  let round = 0;
  for (const event of events) {
    if (event.type === "round_started") {
      if (round === 0) yield [event, event.leader, await chance("first").below(seats.length)];
      deck = await chance(`deal/${round++}`).shuffled(Array.from({ length: 60 }, (_, i) => 1 + Math.floor(i / 4)));
    }
    if (event.type === "dealt") yield [event, event.hand, deck.slice(7 * event.seat, 7 * event.seat + 7)];
  }
}

/** @type {Partial<Cucumbers>} */
export default {
  bots: 2,
  art: () => [1, 9, 15].map(face),
  start: ({ seats }) => ({
    round: 0,
    turn: null,
    tricks: 0,
    trick: [],
    taker: null,
    hand: [],
    dealtIn: [],
    cucumbers: seats.map(() => 0),
    out: seats.map(() => false),
  }),
  pause: (event) => PAUSES[event.type] ?? 0,
  describe: (action) => `Play the ${action.card}`,
  fold,
  tell,
  draw,
  draws,
};
