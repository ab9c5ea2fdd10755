import assert from "node:assert/strict";
import test from "node:test";
import { allMatch, checkDraws, eventsOf, firstMoment, readRecord, replay } from "../../../../web/tests/client/replay.js";
import board from "../static/board.js";
import { advice, lastTurn } from "../static/words.js";

const record = () => readRecord("pig");

test("a record folds to its final scores", () => {
  const { scores, turn } = replay(board, record()).moments.at(-1).state;
  assert.deepEqual({ scores, turn }, { scores: [107, 82], turn: null });
});

test("a roll is at stake until it is banked", () => {
  const { state, text } = firstMoment(replay(board, record()), "rolled");
  assert.deepEqual(state, { scores: [0, 0], round: 5, turn: 1, dice: [2, 3], rolls: 1, ended: null });
  assert.equal(text, "ben rolled 2 and 3, for 5.");
});

test("a bust passes the turn and leaves the dice showing", () => {
  const state = { ...board.start(), scores: [30, 9], round: 8, turn: 0, dice: [1, 1] };
  const ended = { type: "busted", seat: 0, lost: 38, score: 0 };
  assert.deepEqual(board.fold(state, ended), { ...state, scores: [0, 9], round: 0, turn: 1, ended: { ...ended, wiped: true } });
});

const scene = (state, view = {}) => ({
  seat: 0,
  state: { ...board.start(), turn: 0, ...state },
  game: { status: "active", state: view, options: { bust: "any_one" } },
});

test("a bust says whose it was, and whether the bank is gone", () => {
  const after = (scores, lost, name) => lastTurn(board.fold({ ...board.start(), scores }, { type: "busted", seat: 1, lost, score: 0 }).ended, name);
  assert.equal(after([5, 0], 12, "Ben"), "Ben rolled a bust and lost 12.");
  assert.equal(after([5, 30], 42, "Ben"), "Two 1s! Ben's bank is gone: 42 lost.");
  assert.equal(after([5, 30], 42, "You"), "Two 1s! Your bank is gone: you lost 42.");
});

test("the log says that two 1s empty the bank only where they bust", () => {
  const told = [0, 2].map((round_score) => board.tell({ type: "rolled", seat: 0, dice: [1, 1], round_score }, ["You"]));
  assert.deepEqual(told, ["You rolled two 1s, which empty your bank.", "You rolled 1 and 1, for 2."]);
});

test("only a roll may queue, and not once holding would win", () => {
  const queued = (view) => ["roll", "hold", "end"].filter((type) => board.mayQueue({ type }, scene({}, view)));
  assert.deepEqual([queued({}), queued({ hold_wins: true })], [["roll"], []]);
});

test("holding wins when the server says so, for the seat on turn at the latest moment", () => {
  const winning = scene({ scores: [95, 0], round: 8 }, { hold_wins: true });
  assert.deepEqual(advice(winning), { wins: true, text: "Hold now, and you win with 103." });
  const others = [{ ...winning, seat: 1 }, { ...winning, next: {} }, scene({ round: 8 })];
  assert.deepEqual(
    others.map((other) => advice(other).wins),
    [false, false, false],
  );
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
