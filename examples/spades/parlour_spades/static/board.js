import { button, does, h, listed, plural, whom } from "../../../static/client/kit.js";

/** @import { Action, Spades } from "./types.js" */

const SEATS = [0, 1, 2, 3];
const PLACES = ["south", "west", "north", "east"];
const DECK = [..."DCHS"].flatMap((suit) => [..."23456789TJQKA"].map((rank) => rank + suit));
/** @type {Record<string, string>} */
const PIPS = { D: "♦", C: "♣", H: "♥", S: "♠" };
/** @type {Record<string, string>} */
const WORDS = { D: "diamonds", C: "clubs", H: "hearts", S: "spades", T: "10", J: "jack", Q: "queen", K: "king", A: "ace" };
/** @type {Record<string, number>} */
const PAUSES = { opened: 900, played: 450, took: 900, scored: 1800 };
const NOTHING = SEATS.map(() => null);
const FRESH = { hand: [], sealed: SEATS.map(() => false), bids: NOTHING, trick: NOTHING, taker: null, taken: SEATS.map(() => 0) };

/** @param {string} card */
const spoken = ([rank, suit]) => `${WORDS[rank] ?? rank} of ${WORDS[suit]}`;
/** @param {string} card */
const face = (card) =>
  h(
    "span.spades-card",
    { class: { red: "DH".includes(card[1]) }, role: "img", "aria-label": spoken(card) },
    h("span", null, card[0].replace("T", "10")),
    h("span", null, PIPS[card[1]]),
  );
/** @param {string[]} names @param {number} side */
const partners = (names, side) => `${names[side]} and ${whom(names[side + 2])}`;

/** @type {Spades["fold"]} */
function fold(state, event, viewer) {
  switch (event.type) {
    case "began":
      return { ...state, ...FRESH, deal: event.deal, turn: event.leader };
    case "dealt":
      return event.seat === viewer ? { ...state, hand: event.cards } : state;
    case "sealed":
      return { ...state, sealed: state.sealed.with(event.seat, true) };
    case "promised":
      return { ...state, bids: state.bids.with(event.seat, event.tricks) };
    case "opened":
      return { ...state, bids: event.bids };
    case "played": {
      const trick = (state.taker === null ? state.trick : FRESH.trick).map((card, seat) => (seat === event.seat ? event.card : card));
      return { ...state, trick, taker: null, turn: (event.seat + 1) % 4, hand: state.hand.filter((card) => card !== event.card) };
    }
    case "took":
      return { ...state, taker: event.seat, turn: event.seat, taken: state.taken.with(event.seat, state.taken[event.seat] + 1) };
    case "scored":
      return { ...state, scores: event.scores, bags: event.bags, turn: null };
    default:
      return state;
  }
}

/** @type {Spades["tell"]} */
function tell(event, names) {
  switch (event.type) {
    case "began":
      return `Deal ${event.deal}. ${names[event.leader]} will lead.`;
    case "dealt":
      return `${does(names[event.seat], "is")} dealt 13 cards.`;
    case "sealed":
      return `${does(names[event.seat], "seals")} a bid.`;
    case "promised":
      return `${does(names[event.seat], "bids")} ${event.tricks || "nil"}.`;
    case "opened":
      return `The bids are ${listed(event.bids.map((tricks, seat) => `${tricks || "nil"} from ${whom(names[seat])}`))}.`;
    case "played":
      return `${does(names[event.seat], "plays")} the ${spoken(event.card)}.`;
    case "took":
      return `${does(names[event.seat], "takes")} the trick.`;
    case "scored":
      return event.scores.map((score, side) => `${partners(names, side)} have ${score}.`).join(" ");
  }
}

/** @type {Spades["describe"]} */
const describe = (action) => (action.type === "bid" ? `Bid ${action.tricks || "nil"}` : `Play the ${spoken(action.card)}`);

/** @type {Spades["draw"]} */
function draw({ game, state, names, seat: viewer, playing, actions, play }) {
  const bidding = state.sealed.includes(false);
  const bottom = viewer ?? 0;
  /** @param {Action} action @param {string} style @param {Child} label */
  const offer = (action, style, label) => {
    const legal = actions.some((other) => describe(other, state, bottom) === describe(action, state, bottom));
    return button(style, legal && (() => play(action)), { "aria-label": describe(action, state, bottom) }, label);
  };
  /** @param {number} side */
  const score = (side) =>
    h(
      "p",
      null,
      h("span.name", null, viewer === null ? partners(names, side) : side === viewer % 2 ? "Us" : "Them"),
      h("b.figure", null, state.scores[side]),
      h("small", null, plural(state.bags[side], "bag")),
    );
  /** @param {number} seat */
  const place = (seat) => {
    const [bid, card] = [state.bids[seat], state.trick[seat]];
    const promise = bid === null ? (state.sealed[seat] ? "Sealed" : "Bidding…") : bidding ? `Bid ${bid || "nil"}` : `${state.taken[seat]} of ${bid || "nil"}`;
    return h(
      `div.player.${PLACES[(seat - bottom + 4) % 4]}`,
      { class: { active: bidding ? !state.sealed[seat] : state.turn === seat } },
      h("span.name", null, names[seat]),
      h("b", null, promise),
      card ? face(card) : h("span.spades-card.empty"),
    );
  };
  const bids = Array.from({ length: 14 }, (_, tricks) => offer({ type: "bid", tricks }, ".primary", tricks || "Nil"));
  const hand = state.hand.map((card) => offer({ type: "play", card }, "", face(card)));
  return h(
    "div.felt.spades",
    null,
    h("div.tally", null, score(bottom % 2), h("small", null, `Deal ${state.deal} of ${game.options.deals}`), score(1 - (bottom % 2))),
    h("div.compass", null, SEATS.map(place)),
    playing && h("div.cards", { class: { bidding } }, hand),
    playing && !state.sealed[bottom] && h("div.bids", { role: "group", "aria-label": "Your bid" }, bids),
  );
}

/** @type {NonNullable<Spades["draws"]>} */
async function* draws(events, chance) {
  /** @type {string[]} */
  let deck = [];
  for (const event of events) {
    if (event.type === "began") deck = await chance(`deal/${event.deal}`).shuffled(DECK);
    if (event.type === "dealt") yield [event, event.cards, DECK.filter((card) => deck.indexOf(card) % 4 === event.seat)];
  }
}

/** @type {Partial<Spades>} */
export default {
  art: () => ["QS", "KH", "AS"].map(face),
  firstChoice: { deals: 1 },
  terms: ({ deals }) => [`The game lasts ${plural(Number(deals), "deal")}.`],
  start: () => ({ ...FRESH, deal: 1, turn: null, scores: [0, 0], bags: [0, 0] }),
  pause: (event, mine) => (mine && event.type === "played" ? 0 : (PAUSES[event.type] ?? 0)),
  drawn: "deal",
  fold,
  tell,
  describe,
  draw,
  draws,
};
