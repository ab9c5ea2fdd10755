import assert from "node:assert/strict";
import test from "node:test";
import { allMatch, checkDraws, eventsOf, firstMoment, readRecord, replay } from "../../../tests/client/replay.js";
import board from "../static/board.js";

const record = () => readRecord("yahtzee");

/** The record, changed so that move 4 keeps the last die of move 3. That is a 6, where the fresh die is a 4. */
function keepingOne(face) {
  const changed = record();
  Object.assign(eventsOf(changed, "rolled")[2], { kept: [4], dice: [5, 3, 5, 2, face] });
  return changed;
}

test("a record folds to full cards with its final scores", () => {
  const { cards } = replay(board, record()).moments.at(-1).state;
  const summaries = cards.map(({ boxes, total }) => `${Object.keys(boxes).length} boxes, ${total}`);
  assert.deepEqual(summaries, ["13 boxes, 33", "13 boxes, 31"]);
});

test("scoring fills the box and clears the dice", () => {
  const { state, text } = firstMoment(replay(board, record()), "scored");
  const { boxes, dice, rolls } = state.cards[0];
  assert.deepEqual({ boxes, dice, rolls }, { boxes: { yahtzee: 0 }, dice: [0, 0, 0, 0, 0], rolls: 0 });
  assert.equal(text, "ana scored 0 in yahtzee.");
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
