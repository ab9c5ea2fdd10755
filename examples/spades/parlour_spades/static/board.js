import { button, h, isYou, signed, translator } from "../../../static/client/kit.js";
import { contractOf, explain, isBidding, mayPlay, prompt, spoken } from "./table.js";

/** @import { Action, Picture, Spades } from "./types.js" */

const { t, tn, list, nameOf } = translator(import.meta.url);

const SEATS = [0, 1, 2, 3];
const PLACES = ["south", "west", "north", "east"];
const DECK = [..."DCHS"].flatMap((suit) => [..."23456789TJQKA"].map((rank) => rank + suit));
/** @type {Record<string, string>} */
const PIPS = { D: "♦", C: "♣", H: "♥", S: "♠" };
/** @type {Record<string, number>} */
const PAUSES = { opened: 900, played: 450, took: 1100, scored: 1800 };
const NOTHING = SEATS.map(() => null);
const FRESH = {
  dealt: [],
  hand: [],
  sealed: SEATS.map(() => false),
  bids: NOTHING,
  trick: NOTHING,
  leader: null,
  taker: null,
  broken: false,
  taken: SEATS.map(() => 0),
};

/** @param {string} card */
const face = (card) =>
  h(
    "span.spades-card",
    { class: { red: "DH".includes(card[1]) }, role: "img", "aria-label": spoken(card) },
    h("span", null, card[0].replace("T", "10")),
    h("span", null, PIPS[card[1]]),
  );
/** @param {number} score */
const shownScore = (score) => (score < 0 ? signed(score) : score);

/** @type {Spades["fold"]} */
function fold(state, event, viewer) {
  switch (event.type) {
    case "began":
      return { ...state, ...FRESH, deal: event.deal, turn: event.leader };
    case "dealt":
      return event.seat === viewer ? { ...state, dealt: event.cards, hand: event.cards } : state;
    case "sealed":
      return { ...state, sealed: state.sealed.with(event.seat, true) };
    case "promised":
      return { ...state, bids: state.bids.with(event.seat, event.tricks) };
    case "opened":
      return { ...state, bids: event.bids };
    case "played": {
      const { seat, card } = event;
      const leads = state.leader === null || state.taker !== null;
      return {
        ...state,
        trick: (leads ? NOTHING : state.trick).map((laid, other) => (other === seat ? card : laid)),
        leader: leads ? seat : state.leader,
        taker: null,
        turn: (seat + 1) % 4,
        broken: state.broken || card[1] === "S",
        hand: state.hand.filter((held) => held !== card),
      };
    }
    case "took":
      return { ...state, taker: event.seat, turn: event.seat, taken: state.taken.with(event.seat, state.taken[event.seat] + 1) };
    case "scored":
      return { ...state, scores: event.scores, bags: event.bags, gains: event.scores.map((score, side) => score - state.scores[side]), turn: null };
    case "finished":
      return { ...state, turn: null };
    default:
      return state;
  }
}

/** @param {number} tricks @param {string} name */
function bidFrom(tricks, name) {
  if (isYou(name)) return tricks ? t("{tricks} from you", { tricks }) : t("nil from you");
  return tricks ? t("{tricks} from {name}", { tricks, name }) : t("nil from {name}", { name });
}

/** @param {number[]} scores @param {string[]} names */
function tellScores(scores, names) {
  const [first, second] = scores.map(shownScore);
  const viewer = names.findIndex(isYou);
  if (viewer >= 0)
    return t("Your side has {ours}, and the other has {theirs}.", viewer % 2 ? { ours: second, theirs: first } : { ours: first, theirs: second });
  const [south, west, north, east] = names;
  return t("{south} and {north} have {first}. {west} and {east} have {second}.", { south, west, north, east, first, second });
}

/** @type {Spades["tell"]} */
function tell(event, names) {
  if (event.type === "opened") return t("The bids are {bids}.", { bids: list(event.bids.map((tricks, seat) => bidFrom(tricks, names[seat]))) });
  if (event.type === "scored") return tellScores(event.scores, names);
  const name = names[event.type === "began" ? event.leader : event.seat];
  switch (event.type) {
    case "began":
      return isYou(name) ? t("Deal {deal}. You will lead.", event) : t("Deal {deal}. {name} will lead.", { deal: event.deal, name });
    // Only the seat itself is sent these two.
    case "dealt":
      return t("You are dealt 13 cards.");
    case "promised":
      return event.tricks ? t("You bid {tricks}.", event) : t("You bid nil.");
    case "sealed":
      return isYou(name) ? t("You seal a bid.") : t("{name} seals a bid.", { name });
    case "played": {
      const card = spoken(event.card);
      return isYou(name) ? t("You play the {card}.", { card }) : t("{name} plays the {card}.", { name, card });
    }
    case "took":
      return isYou(name) ? t("You take the trick.") : t("{name} takes the trick.", { name });
  }
}

/** @param {Action} action */
function describe(action) {
  if (action.type === "play") return t("Play the {card}", { card: spoken(action.card) });
  return action.tricks ? t("Bid {tricks}", action) : t("Bid nil");
}

/** A seat's bid, and how it is doing. @param {Picture} state @param {number} seat */
function progress(state, seat) {
  const [tricks, taken] = [state.bids[seat], state.taken[seat]];
  if (tricks === null) return state.sealed[seat] ? t("Sealed") : t("Bidding…");
  if (isBidding(state)) return describe({ type: "bid", tricks });
  return tricks ? t("Bid {tricks}, took {taken}", { taken, tricks }) : t("Nil, took {taken}", { taken });
}

/** @type {Spades["draw"]} */
function draw({ game, state, names, seat: viewer, playing, replaying, actions, play, scratch, redraw }) {
  const bidding = isBidding(state);
  const bottom = viewer ?? 0;
  const onTurn = viewer !== null && (bidding ? !state.sealed[viewer] : state.turn === viewer);
  const choosing = onTurn && (replaying || actions.length > 0);
  const now = `${state.deal}/${bidding}/${state.hand.length}`;
  const refused = playing && choosing && scratch.refused === now;

  /** @param {number} side */
  const tally = (side) => {
    const { bid, taken } = contractOf(state, side);
    const partners = viewer === null ? list([names[side], names[side + 2]]) : side === viewer % 2 ? t("Us") : t("Them");
    return h(
      "div.side",
      null,
      h("p", null, h("span.name", null, partners), h("b.figure", null, shownScore(state.scores[side]))),
      h("b.contract", null, bidding ? t("No contract yet") : t("Contract {bid} · took {taken}", { bid, taken })),
      h("small", null, tn("{count} bag", "{count} bags", state.bags[side])),
    );
  };

  /** @param {number} seat */
  const player = (seat) => {
    const card = state.trick[seat];
    const taken = state.taker === seat;
    const badge = taken ? t("Takes") : state.leader === seat && t("Led");
    return h(
      `div.player.${PLACES[(seat - bottom + 4) % 4]}`,
      { class: { active: bidding ? !state.sealed[seat] : state.turn === seat } },
      h("span.name", null, nameOf(names[seat])),
      h("span.progress", null, progress(state, seat)),
      h("span.spot", { class: { taken } }, card && face(card), badge && h("span.badge", null, badge)),
    );
  };

  /** @param {number} tricks */
  const offerBid = (tricks) => {
    /** @type {Action} */
    const action = { type: "bid", tricks };
    const attributes = { "aria-label": describe(action), class: { chosen: state.bids[bottom] === tricks } };
    return button(".primary", choosing && (() => play(action)), attributes, tricks || t("Nil"));
  };

  const refuse = () => {
    scratch.refused = now;
    redraw();
  };

  /** A played card leaves a gap, so that no other moves under a finger. @param {string} card */
  const inHand = (card) => {
    if (!state.hand.includes(card)) return h("span.gone");
    const playable = choosing && !bidding && mayPlay(state, card);
    if (!playing) return h("span", { class: { playable } }, face(card));
    /** @type {Action} */
    const action = { type: "play", card };
    const refusal = choosing && !playable && { onclick: refuse, "aria-describedby": "spades-prompt" };
    return button("", playable && (() => play(action)), { class: { playable }, "aria-label": describe(action), ...refusal }, face(card));
  };

  const asking = playing && bidding;
  const bids = Array.from({ length: 14 }, (_, tricks) => tricks);
  return h(
    "div.felt.spades",
    { class: { asking } },
    h("div.tally", null, tally(bottom % 2), tally(1 - (bottom % 2))),
    h("div.compass", null, h("small", null, t("Deal {deal} of {deals}", { deal: state.deal, deals: game.options.deals })), SEATS.map(player)),
    h("p.why", null, explain(state, viewer)),
    viewer !== null && [
      h("p.prompt", { id: "spades-prompt", "aria-live": playing ? "polite" : "off", class: { refused } }, prompt(state, viewer, { choosing, refused })),
      h("div.bids", { role: "group", "aria-label": t("Your bid"), hidden: !asking }, asking && bids.map(offerBid)),
      h("div.cards", { role: "group", "aria-label": t("Your hand"), class: { choosing: choosing && !bidding } }, state.dealt.map(inHand)),
    ],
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
  tagline: t("Bid your tricks, and take them with a partner."),
  firstChoice: { deals: 1 },
  terms: ({ deals }) => [tn("The game lasts {count} deal.", "The game lasts {count} deals.", Number(deals))],
  start: () => ({ ...FRESH, deal: 1, turn: null, scores: [0, 0], bags: [0, 0], gains: null }),
  pause: (event, mine) => (mine && event.type === "played" ? 0 : (PAUSES[event.type] ?? 0)),
  drawn: "deal",
  fold,
  tell,
  describe,
  draw,
  draws,
};
