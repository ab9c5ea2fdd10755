import assert from "node:assert/strict";
import test from "node:test";
import { allMatch, checkDraws, eventsOf, firstMoment, readRecord, replay } from "../../../../web/tests/client/replay.js";
import board from "../static/board.js";
import { explain, places, prompt } from "../static/table.js";

const record = () => readRecord("cucumbers");

test("a record folds to its final cucumbers", () => {
  const { cucumbers, out, hand, tricks, turn } = replay(board, record()).moments.at(-1).state;
  assert.deepEqual({ cucumbers, out, hand, tricks, turn }, { cucumbers: [2, 7, 0], out: [false, true, true], hand: [], tricks: 7, turn: null });
});

test("a hand is shown sorted", () => {
  const { state, text } = firstMoment(replay(board, record(), 1), "dealt");
  assert.deepEqual(state.hand, [1, 9, 11, 11, 13, 13, 15]);
  assert.equal(text, "Your cards are 1, 9, 11, 11, 13, 13, 15.");
});

test("the turn is always on the seat that plays next", () => {
  const { moments } = replay(board, record());
  const turns = moments.flatMap(({ event }, index) => (event.type === "played" ? [moments[index - 1].state.turn] : []));
  const players = eventsOf(record(), "played").map(({ seat }) => seat);
  assert.deepEqual(turns, players);
});

test("the first leader and a seat's own deals follow from the secret", async () => {
  assert.deepEqual(await checkDraws(board, record(), 0), allMatch(4));
  assert.deepEqual(await checkDraws(board, record(), 2), allMatch(2));
});

test("a changed deal is caught", async () => {
  const changed = record();
  eventsOf(changed, "dealt")[0].hand[0] = 1;
  assert.deepEqual(await checkDraws(board, changed), ["failed", "Move 0 showed 1,6,5,10,11,13,12, but the secret gives 7,6,5,10,11,13,12."]);
});

/** The table after seat 0 has led these cards as trick number `trick`, and `taker` has taken them. */
function afterTrick(trick, cards, taker, ...events) {
  const dealt = board.fold(board.start({ seats: cards }), { type: "round_started", round: 0, leader: 0 }, 0);
  const plays = cards.map((card, seat) => ({ type: "played", seat, card }));
  const all = [...plays, { type: "trick_taken", seat: taker, card: cards[taker] }, ...events];
  return all.reduce((state, event) => board.fold(state, event, 0), { ...dealt, tricks: trick - 1 });
}
const said = (state) =>
  explain(state, 0)
    .map((part) => (typeof part === "string" ? part : ["You", "Ben", "Cy"][part]))
    .join("");

test("the table says why a trick went to its taker, who then leads", () => {
  assert.equal(said(afterTrick(1, [12, 3, 2], 0)), "You took trick 1 with the highest card, 12, and so lead trick 2.");
  assert.equal(said(afterTrick(2, [9, 9, 2], 1)), "Ben took trick 2 with the later of two 9s, and so leads trick 3.");
  assert.equal(said(afterTrick(6, [9, 9, 9], 2)), "Cy took trick 6 with the last of three 9s, and so leads trick 7.");
});

test("the seventh trick's cost is told, and stays up into the next round", () => {
  const seventh = (...events) => said(afterTrick(7, [1, 9, 2], 1, { type: "cucumbers_taken", seat: 1, cucumbers: 4, doubled: true, total: 4 }, ...events));
  const [out, round] = [{ type: "knocked_out", seat: 1 }, (leader) => ({ type: "round_started", round: 1, leader })];
  assert.equal(seventh(), "Ben took trick 7 with the highest card, 9, and got 4 cucumbers, doubled by a 1.");
  assert.match(seventh(out), /Over five is out\.$/);
  assert.equal(seventh(round(1)), "Ben took trick 7 (4 cucumbers, doubled by a 1), and so leads this round.");
  assert.equal(seventh(out, round(2)), "Ben took trick 7 and went out. Next in line, Cy leads.");
});

test("the viewer is spoken to, whether they took the trick or lead after it", () => {
  const cost = (seat) => ({ type: "cucumbers_taken", seat, cucumbers: 1, doubled: false, total: 6 });
  const next = (seat, leader) => said(afterTrick(7, [3, 3, 3], seat, cost(seat), { type: "knocked_out", seat }, { type: "round_started", round: 1, leader }));
  assert.equal(next(0, 1), "You took trick 7 and went out. Next in line, Ben leads.");
  assert.equal(next(2, 0), "Cy took trick 7 and went out. Next in line, you lead.");
});

test("a card that cannot be played gets the reason that the server would give", () => {
  const facing = (card, refused) => prompt({ turn: 0, tricks: 1, taker: null, trick: [{ seat: 1, card }], hand: [2, 5, 12] }, { choosing: true, refused });
  assert.equal(facing(3), "You may play any of your cards.");
  assert.equal(facing(8), "Play an 8 or higher, or your lowest card, the 2.");
  assert.equal(facing(13), "You have no 13 or higher, so play your lowest card, the 2.");
  assert.equal(facing(9, true), "Not that one. Play a 9 or higher, or your lowest card, the 2.");
});

test("a played card leaves a gap where it was tapped", () => {
  const gaps = (tapped) => places({ dealt: [2, 9, 9, 12], hand: [2, 9, 12] }, tapped).map(({ gone }) => gone);
  assert.deepEqual(gaps([]), [false, true, false, false]);
  assert.deepEqual(gaps([2]), [false, false, true, false]);
  assert.deepEqual(gaps([2, 1]), [false, false, true, false], "a tap whose move has not come back takes no card");
});
