import { button, h, isYou, translator } from "../../../static/client/kit.js";
import { explain, mayPlay, places, prompt, trickNumber } from "./table.js";

/** @import { Cucumbers, Words } from "./types.js" */

const { t, tc, tn, nameOf } = translator(import.meta.url);

// How many cucumbers each card shows, by its number.
const PRINTED = [0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 4, 4, 4, 5];
/** @type {Record<string, number>} */
const PAUSES = { played: 450, trick_taken: 1100, cucumbers_taken: 2000, knocked_out: 1200 };

/** @param {number} count */
const counted = (count) => tn("{count} cucumber", "{count} cucumbers", count);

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
    { role: "img", "aria-label": t("card {card}", { card: number }) },
    h("b", null, number),
    h("span.crop", null, cucumbers ? Array.from({ length: cucumbers }, () => cucumber()) : "×2"),
  );
}

/** @type {Cucumbers["fold"]} */
function fold(state, event, viewer) {
  switch (event.type) {
    case "round_started":
      return {
        ...state,
        round: event.round,
        turn: event.leader,
        leader: event.leader,
        tricks: 0,
        trick: [],
        taker: null,
        hand: [],
        dealt: [],
        dealtIn: state.out.map((out) => !out),
      };
    case "dealt": {
      const hand = event.hand.toSorted((a, b) => a - b);
      return event.seat === viewer ? { ...state, hand, dealt: hand } : state;
    }
    case "played": {
      const { seat } = event;
      // A finished trick stays on the table until the next card is led.
      const trick = [...(state.taker === null ? state.trick : []), event];
      const hand = seat === viewer ? state.hand.toSpliced(state.hand.indexOf(event.card), 1) : state.hand;
      const later = state.dealtIn.map((_, step) => (seat + step) % state.dealtIn.length);
      const turn = later.find((other) => state.dealtIn[other] && !trick.some((laid) => laid.seat === other));
      return { ...state, trick, hand, turn, taker: null };
    }
    case "trick_taken": {
      const taken = { seat: event.seat, card: event.card, equals: state.trick.filter(({ card }) => card === event.card).length };
      return { ...state, taken, cost: null, taker: event.seat, turn: event.seat, tricks: state.tricks + 1 };
    }
    case "cucumbers_taken":
      return { ...state, cost: event, cucumbers: state.cucumbers.with(event.seat, event.total) };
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
  const name = names[event.type === "round_started" ? event.leader : event.seat];
  const you = isYou(name);
  const facts = { ...event, name };
  switch (event.type) {
    case "round_started": {
      const round = event.round + 1;
      return you ? t("Round {round}. You lead.", { round }) : t("Round {round}. {name} leads.", { round, name });
    }
    case "dealt":
      return t("Your cards are {cards}.", { cards: event.hand.toSorted((a, b) => a - b).join(tc("between cards", ", ")) });
    case "played":
      if (event.automatic) return you ? t("You played {card} automatically.", facts) : t("{name} played {card} automatically.", facts);
      return you ? t("You played {card}.", facts) : t("{name} played {card}.", facts);
    case "trick_taken":
      return you ? t("You took the trick with the {card}.", facts) : t("{name} took the trick with the {card}.", facts);
    case "cucumbers_taken": {
      const cost = { name, cucumbers: counted(event.cucumbers), total: event.total };
      if (!event.doubled) return you ? t("You took {cucumbers}, for a total of {total}.", cost) : t("{name} took {cucumbers}, for a total of {total}.", cost);
      if (you) return t("You took {cucumbers} (doubled by a 1), for a total of {total}.", cost);
      return t("{name} took {cucumbers} (doubled by a 1), for a total of {total}.", cost);
    }
    case "knocked_out":
      return you ? t("You went out.") : t("{name} went out.", facts);
  }
}

/** A name within a sentence. A long one loses its middle, since its end may be all that tells it from another. @param {string} name */
function mention(name) {
  const [, start, end] = name.match(/^(.{8,})(\P{M}.{3})$/u) ?? ["", name, ""];
  return h("span.who", { dir: "auto" }, h("span", null, start), end);
}

/**
 * Flies a card in from the element that `source` selects. The start of the card's CSS animation
 * calls this, so it runs once for each card, and never under reduced motion.
 * @param {string} source @returns {(event: Event) => void}
 */
const flyFrom = (source) => (event) => {
  const card = /** @type {Element} */ (event.currentTarget);
  const from = card.closest(".cucumbers")?.querySelector(source)?.getBoundingClientRect();
  if (!from) return;
  const to = card.getBoundingClientRect();
  const translate = `${from.x + from.width / 2 - to.x - to.width / 2}px ${from.y + from.height / 2 - to.y - to.height / 2}px`;
  card.animate({ translate: [translate, "0 0"], rotate: ["-14deg", "0deg"] }, { duration: 320, easing: "ease-out" });
};

/** @type {Cucumbers["draw"]} */
function draw({ state, seat, names, actions, play, playing, replaying, scratch, redraw }) {
  const tapped = (scratch.tapped ?? []).filter(({ round }) => round === state.round);
  const hand = places(
    state,
    tapped.map(({ place }) => place),
  );
  const choosing = seat !== null && state.turn === seat && (replaying ? !state.out[seat] : actions.length > 0);
  const now = `${state.round}/${state.tricks}`;
  const refused = playing && choosing && scratch.refused === now;
  const trick = trickNumber(state);
  /** @param {Words} words */
  const say = (words) => words.map((part) => (typeof part === "string" ? part : mention(names[part])));

  /** @param {number} count @param {number} index */
  const player = (count, index) => {
    const laid = state.trick.find((played) => played.seat === index);
    const taken = state.taker === index;
    const source =
      index === seat ? `.place:nth-child(${hand.findIndex(({ card, gone }) => gone && card === laid?.card) + 1})` : `.player:nth-child(${index + 1}) .name`;
    const badge = taken ? (state.cost ? `+${state.cost.cucumbers}` : t("Takes")) : state.trick[0]?.seat === index && t("Led");
    return h(
      "div.player",
      { class: { active: state.turn === index, out: state.out[index] } },
      h("span.name", null, nameOf(names[index])),
      h(
        "span.jar",
        { role: "img", "aria-label": counted(count) },
        h(
          "span",
          null,
          [1, 2, 3, 4, 5].map((n) => cucumber(n <= count)),
        ),
        h("b", null, count),
      ),
      h(
        "span.spot",
        { class: { taken, beaten: state.taker !== null && !taken } },
        laid ? h("span.flying", { "data-key": `${state.round}/${trick}`, onanimationstart: flyFrom(source) }, face(laid.card)) : state.out[index] && t("Out"),
        badge && h("span.badge", null, badge),
      ),
    );
  };

  const first = hand.findIndex(({ card, gone }) => !gone && actions.some((legal) => legal.card === card));
  /** @param {{ card: number, gone: boolean }} held @param {number} place */
  const inHand = ({ card, gone }, place) => {
    if (gone) return h("span.place.gone");
    const look = { class: { playable: choosing && mayPlay(state, card) } };
    if (!playing) return h("span.place", look, h("span.flying", null, face(card)));
    const action = actions.find((legal) => legal.card === card);
    const lay =
      action &&
      (() => {
        scratch.tapped = [...tapped, { round: state.round, place }];
        return play(action);
      });
    const refuse = () => {
      scratch.refused = now;
      redraw();
    };
    const attributes = { ...look, "aria-keyshortcuts": place + 1, "data-next": place === first, "data-key": state.round };
    return button(
      ".place.held",
      lay,
      { ...attributes, ...(choosing && !lay && { onclick: refuse, "aria-describedby": "cucumbers-prompt" }) },
      h("span.unseen", null, t("Play")),
      h("span.flying", { onanimationstart: flyFrom(".tricks") }, face(card)),
      h("kbd", { "aria-hidden": true }, place + 1),
    );
  };

  return h(
    "div.felt.cucumbers",
    { class: { crowded: names.length > 3, seventh: trick === 7 } },
    h(
      "p.tricks",
      null,
      h("span", null, t("Round {round} · trick {trick} of 7", { round: state.round + 1, trick })),
      h(
        "span.pips",
        { "aria-hidden": true },
        [1, 2, 3, 4, 5, 6, 7].map((n) => h("i", { class: { reached: n <= trick } }, n === 7 && cucumber())),
      ),
    ),
    h("div.players", null, state.cucumbers.map(player)),
    h("p.why", null, say(explain(state, seat))),
    h("p.prompt", { id: "cucumbers-prompt", "aria-live": playing ? "polite" : "off", class: { refused } }, prompt(state, { choosing, refused })),
    // The hand keeps its room even when it is empty, so that the board has one height from the deal to the result.
    seat !== null && h("div.hand", { role: "group", "aria-label": t("Your hand"), class: { choosing } }, hand.map(inHand)),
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
  drawn: "deal",
  tagline: t("Whatever you do, don't take the last trick."),
  points: counted,
  art: () => [1, 9, 15].map(face),
  start: ({ seats }) => ({
    round: 0,
    turn: null,
    tricks: 0,
    trick: [],
    taker: null,
    taken: null,
    cost: null,
    leader: null,
    dealt: [],
    hand: [],
    dealtIn: [],
    cucumbers: seats.map(() => 0),
    out: seats.map(() => false),
  }),
  pause: (event) => PAUSES[event.type] ?? 0,
  describe: (action) => t("Play the {card}", action),
  fold,
  tell,
  draw,
  draws,
};
