import assert from "node:assert/strict";
import test from "node:test";
import { allMatch, checkDraws, eventsOf, firstMoment, readRecord, replay } from "../../../tests/client/replay.js";
import board from "../static/board.js";

const record = () => readRecord("pig");

test("a record folds to its final scores", () => {
  const { scores, turn } = replay(board, record()).moments.at(-1).state;
  assert.deepEqual({ scores, turn }, { scores: [107, 82], turn: null });
});

test("a roll is at stake until it is banked", () => {
  const { state, text } = firstMoment(replay(board, record()), "rolled");
  assert.deepEqual(state, { scores: [0, 0], round: 5, turn: 1, dice: [2, 3], rolls: 1, bust: false });
  assert.equal(text, "ben rolled 2 and 3, for 5.");
});

test("a bust passes the turn and leaves the dice showing", () => {
  const state = { ...board.start(), scores: [30, 9], round: 8, turn: 0, dice: [1, 1] };
  assert.deepEqual(board.fold(state, { type: "busted", seat: 0, lost: 38, score: 0 }), { ...state, scores: [0, 9], round: 0, turn: 1, bust: true });
});

test("the first turn and every roll follow from the secret", async () => {
  assert.deepEqual(await checkDraws(board, record()), allMatch(26));
});

test("a changed roll is caught", async () => {
  const changed = record();
  eventsOf(changed, "rolled")[0].dice = [6, 5];
  assert.deepEqual(await checkDraws(board, changed), ["failed", "Move 3 showed 6,5, but the secret gives 2,3."]);
});

test("a casual game does not draw its first turn", async () => {
  assert.deepEqual(await checkDraws(board, { ...record(), options: { casual: true } }), allMatch(25));
});
