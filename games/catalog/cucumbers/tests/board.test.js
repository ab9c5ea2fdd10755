import assert from "node:assert/strict";
import test from "node:test";
import { allMatch, checkDraws, eventsOf, firstMoment, readRecord, replay } from "../../../tests/client/replay.js";
import board from "../static/board.js";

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
