import assert from "node:assert/strict";
import test from "node:test";
import { allMatch, checkDraws, eventsOf, firstMoment, readRecord, replay } from "../../../../web/tests/client/replay.js";
import board from "../static/board.js";
import { BLANK, chosen, marksFor, shownCards, total } from "../static/cards.js";
import { partedAt, turnsOf } from "../static/parting.js";
import { advice, reasons, ruleNow, UPPER, upperProgress } from "../static/words.js";

const record = () => readRecord("yahtzee");

/** The record, changed so that move 4 keeps the last die of move 3. That is a 6, where the fresh die is a 4. */
function keepingOne(face) {
  const changed = record();
  Object.assign(eventsOf(changed, "rolled")[2], { kept: [4], dice: [5, 3, 5, 2, face] });
  return changed;
}

test("a record folds to full cards with its final scores", () => {
  const { cards } = replay(board, record()).moments.at(-1).state;
  const summaries = cards.map((card) => `${card.turns.length} boxes, ${total(card)}`);
  assert.deepEqual(summaries, ["13 boxes, 33", "13 boxes, 31"]);
});

test("scoring fills the box and clears the dice", () => {
  const { state, text } = firstMoment(replay(board, record()), "scored");
  const { turns, dice, rolls } = state.cards[0];
  const boxes = Object.fromEntries(turns.map(({ box, points }) => [box, points]));
  assert.deepEqual({ boxes, dice, rolls }, { boxes: { yahtzee: 0 }, dice: [0, 0, 0, 0, 0], rolls: 0 });
  assert.equal(text, "ana scored 0 in Yahtzee.");
});

test("a kept die keeps its key, so that it does not tumble again", () => {
  const { state } = replay(board, keepingOne(6)).moments.find(({ seq }) => seq === 4);
  assert.deepEqual(state.cards[0].thrown, ["0.1.1", "0.1.1", "0.1.1", "0.1.1", "0.1.0"]);
});

test("every roll follows from the secret", async () => {
  assert.deepEqual(await checkDraws(board, record()), allMatch(31));
});

test("a kept die must show what it showed before", async () => {
  assert.deepEqual(await checkDraws(board, keepingOne(6)), allMatch(31));
  assert.deepEqual(await checkDraws(board, keepingOne(4)), ["failed", "Move 4 showed 5,3,5,2,4, but the secret gives 5,3,5,2,6."]);
});

test("a player sees a bot's card turn for turn, and a person's as it is", () => {
  const [own, other] = replay(board, record()).moments.at(-1).state.cards;
  const state = { cards: [{ ...own, turns: own.turns.slice(0, 2) }, other, other] };
  const game = { seats: [{ bot: null }, { bot: "expert" }, { bot: null }] };
  const filled = (playing) => shownCards({ game, state, seat: 0, playing }).map(({ turns }) => turns.length);
  assert.deepEqual(filled(true), [2, 2, 13]);
  assert.deepEqual(filled(false), [2, 13, 13]);
});

test("marked dice outlast a reload, but not the next roll", () => {
  const card = { ...BLANK, rolls: 1 };
  const before = {};
  chosen(before, card);
  board.suggest({ type: "roll", keep: [1, 3] }, before);
  const scratch = JSON.parse(JSON.stringify(before));
  const kept = [BLANK, card, { ...card, rolls: 2, kept: [1] }].map((shown) => chosen(scratch, shown).keep);
  assert.deepEqual(kept, [[], [1, 3], [1]]);
});

test("the cards and each seat's turn do not depend on the order between seats", () => {
  const events = record().log.flatMap((entry) => entry.events);
  const played = (first) => [first, 1 - first].flatMap((seat) => events.filter((event) => event.seat === seat));
  const folded = (some) => some.reduce(board.fold, board.start(record()));
  assert.deepEqual(folded(played(1)).cards, folded(played(0)).cards);
  const alone = folded(played(1).filter(({ seat, turn }) => seat === 1 && turn < 4));
  assert.deepEqual([board.turnOf(alone, 0), board.turnOf(alone, 1)], [0, 4]);
});

test("names that begin alike get different marks, with their own numbers where they can", () => {
  assert.deepEqual(marksFor(["You", "Ben", "Cy"]), [null, null, null]);
  assert.deepEqual(marksFor(["Expert bot", "Easy bot (1)", "Easy bot (2)"]), ["E3", "E1", "E2"]);
  assert.deepEqual(marksFor(["Easy bot (1)", "Expert bot (1)", "Easy bot (2)", "Expert bot (2)"]), ["E1", "E3", "E2", "E4"]);
  assert.deepEqual(marksFor(["Guest 4821", "guest 77", "簡單電腦 (2)", "簡單電腦 (1)", "🎲", "🥒"]), ["G1", "G2", "簡2", "簡1", "#1", "#2"]);
});

const fours = (...filled) => ({ ...BLANK, dice: [4, 4, 4, 4, 4], rolls: 1, turns: filled.map((box) => ({ box })) });

test("five alike is explained from the boxes on offer", () => {
  const say = (card, score) => advice(card, [score], { keep: [] });
  const joker = { joker: true, yahtzee_bonus: 100 };
  const lastBox = fours(...UPPER, "three_of_a_kind", "four_of_a_kind", "small_straight", "large_straight", "yahtzee", "chance");
  assert.equal(say(lastBox, { box: "full_house", ...joker }), "Another Yahtzee: +100! As a joker, it counts as a full house or a straight.");
  assert.equal(say(fours("yahtzee"), { box: "fours", ...joker }), "Another Yahtzee: +100! A forced joker must go in Fours while that is open.");
  assert.match(say(fours("yahtzee", "fours"), { box: "chance", joker: true }), /^No bonus.* must go in a lower box/);
  assert.equal(say(fours("yahtzee"), { box: "ones", yahtzee_bonus: 100 }), "Another Yahtzee: +100! No joker while Fours is open.");
});

test("a box shows its rule, unless a joker or the bonus changes it", () => {
  const scores = [
    { box: "full_house", points: 25, joker: true },
    { box: "fours", upper_bonus: 35 },
  ];
  const rules = ["full_house", "fours", "ones", "yahtzee"].map((box) => ruleNow(box, fours("yahtzee"), scores));
  assert.deepEqual(rules, ["Joker: 25", "Earns the +35", "Barred by joker", "5 alike: 50"]);
});

test("a filled box says where its joker and its 100 came from", () => {
  const turn = { box: "large_straight", points: 40, upper_bonus: 0, yahtzee_bonus: 100, dice: fours().dice };
  assert.deepEqual(reasons(turn), ["Five alike counted as a joker.", "+100 for another five alike, with 50 in the Yahtzee box."]);
  assert.deepEqual(reasons({ ...turn, yahtzee_bonus: 0, dice: [1, 2, 3, 4, 5] }), []);
});

test("the upper bonus is to come, missed or reached", () => {
  const turns = UPPER.map((box) => ({ box, points: 10 }));
  const texts = [turns.slice(4), turns, [{ box: "sixes", upper_bonus: 35 }]].map((some) => upperProgress({ turns: some }).text);
  assert.deepEqual(texts, ["43 more needed", "Missed by 3", "Reached 63"]);
});

test("with the same dice, every seat's rolls are checked against seat 0's labels", async () => {
  const labels = [];
  const chance = (label) => labels.push(label) && { dice: () => [1, 2, 3, 4, 5] };
  const events = [1, 0].map((seat) => ({ type: "rolled", seat, dice: [1, 2, 3, 4, 5], kept: [] }));
  for (const same_dice of [true, false]) for await (const _ of board.draws(events, chance, { seats: [0, 1], options: { same_dice } }));
  assert.deepEqual(labels, ["roll/0/0/0", "roll/0/0/0", "roll/1/0/0", "roll/0/0/0"]);
});

test("choices part at the first roll after which seats did different things", () => {
  // A seat's turn is its first roll, and then for each choice the positions kept or the box filled.
  const step = (seat, choice) => (Array.isArray(choice) ? { type: "rolled", seat, turn: 0, kept: choice } : { type: "scored", seat, turn: 0, box: choice });
  const moments = (seats) => seats.flatMap((choices, seat) => [[], ...choices].map((choice) => ({ event: step(seat, choice) })));
  const parted = (...seats) => partedAt(turnsOf(moments(seats), seats.length)[0]);
  assert.equal(parted([[0], "ones"], [[0], "ones"]), -1);
  assert.equal(parted([[0], "ones"], [[1], "ones"]), 0);
  assert.equal(parted(["ones"], [[], "ones"]), 0);
  assert.equal(parted([[0], [0], "ones"], [[0], [0], "twos"]), 2);
  assert.equal(parted([[0], "ones"], []), -1, "a seat that left made no choice");
  assert.equal(parted([[0], "ones"], [], [[0], "twos"]), 1);
});
