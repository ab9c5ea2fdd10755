import assert from "node:assert/strict";
import test from "node:test";
import plain from "../../static/client/game/plain.js";
import { Story, verdict } from "../../static/client/game/story.js";

const NAMES = ["Ana", "Ben"];
const STEP = { type: "stepped", seat: 1 };
const LOG = [
  { seq: 0, seat: null, events: [{ type: "started" }] },
  { seq: 1, seat: 1, events: [STEP, STEP] },
  { seq: 2, seat: 1, events: [{ type: "withdrew", seat: 1, reason: "timed_out" }] },
  { seq: 3, seat: null, events: [{ type: "finished", reason: "timed_out", ranks: [1, 2] }] },
];

function storyOf(...seqs) {
  const story = new Story({ ...plain, start: () => 0, fold: (count) => count + 1 }, { you: null }, NAMES);
  for (const seq of seqs) story.add(LOG[seq]);
  return story;
}

test("each event has its sentence and the picture after it", () => {
  const told = storyOf(0, 1, 2, 3).moments.map(({ state, text }) => `${state} ${text}`);
  assert.deepEqual(told, ["1 The game begins.", "2 Ben: stepped.", "3 Ben: stepped.", "4 Ben ran out of time.", "5 Ana wins."]);
});

test("an entry that is repeated or early is ignored", () => {
  assert.deepEqual(storyOf(0, 0, 2, 1).entries, LOG.slice(0, 2));
});

test("only a finished game has an ending", () => {
  assert.deepEqual([storyOf().ending, storyOf(0, 1, 2).ending, storyOf(0, 1, 2, 3).ending], [null, null, LOG[3].events[0]]);
});

test("departures name those who withdrew", () => {
  assert.deepEqual(storyOf(0, 1, 2, 3).departures, ["Ben ran out of time."]);
});

test("the moment before an entry is the last of the entry before it", () => {
  const story = storyOf(0, 1, 2);
  assert.deepEqual([story.before(1), story.before(2)], [0, 2]);
});

test("a verdict covers ties, solo games and games with no result", () => {
  assert.equal(verdict({ ranks: [1, 1] }, NAMES), "Ana and Ben tie.");
  assert.equal(verdict({ ranks: [1, 1] }, NAMES, [0, 0]), "Ana and Ben win.");
  assert.equal(verdict({ ranks: [1, 1], lost: true }, NAMES, [0, 0]), "The game is lost.");
  assert.equal(verdict({ ranks: [1] }, ["Ana"]), "The game is complete.");
  assert.equal(verdict({ reason: "voided", ranks: null }, NAMES), "Staff voided this game.");
  assert.equal(verdict({ reason: "abandoned", ranks: null }, NAMES), "The game ended with no result.");
});

test("the viewer has sentences of their own", () => {
  assert.equal(verdict({ ranks: [1, 1] }, ["Ana", "You"]), "You tie with Ana.");
  assert.equal(verdict({ ranks: [2, 1] }, ["Ana", "You"]), "You win.");
});

test("a simultaneous game is put turn by turn, the viewer first, with its end last", () => {
  const turn = (seat) => [
    { type: "rolled", seat },
    { type: "scored", seat },
  ];
  const fold = (turns, { type, seat }) => turns.map((count, index) => count + Number(type === "scored" && index === seat));
  const board = { ...plain, simultaneous: true, start: () => [0, 0], fold, turnOf: (turns, seat) => turns[seat] };
  const story = new Story(board, { you: { seat: 1 } }, NAMES);
  story.add(LOG[0]);
  for (const [index, seat] of [0, 0, 1].entries()) story.add({ seq: index + 1, seat, events: turn(seat) });
  story.add({ seq: 4, seat: 1, events: [...turn(1), LOG[3].events[0]] });
  story.sortByTurn();
  assert.deepEqual(
    story.moments.map(({ seq }) => seq),
    [0, 3, 3, 1, 1, 4, 4, 2, 2, 4],
  );
  assert.deepEqual(story.moments[story.before(2)].state, [1, 2]);
  assert.equal(story.ending, LOG[3].events[0]);
});

test("a banned player is not said to have left", () => {
  const story = storyOf(0, 1);
  story.add({ seq: 2, seat: 1, events: [{ type: "withdrew", seat: 1, reason: "banned" }] });
  assert.deepEqual(story.departures, ["Ben was banned."]);
});

test("an undo goes back to the picture from before its step, and the finished game leaves both out", () => {
  const step = (...events) => ({ seat: 1, action: { type: "step" }, events });
  const undo = { seat: 1, action: null, events: [{ type: "undone", seat: 1 }] };
  // The third step is secret, and shows this viewer no event.
  const log = [step(STEP), step(STEP, STEP), step(), undo, undo, step(STEP), undo, undo, step(STEP)];
  const story = storyOf(0);
  const pictures = log.map((entry, index) => {
    story.add({ ...entry, seq: index + 1 });
    return story.moments.at(-1).state;
  });
  assert.deepEqual(pictures, [2, 4, 4, 4, 2, 3, 2, 1, 2]);
  assert.equal(story.moments.at(-2).text, "Ben took a step back.");
  story.dropUndone();
  const seqs = (items) => items.map(({ seq }) => seq);
  assert.deepEqual(seqs(story.standing), [0, 9]);
  assert.deepEqual(seqs(story.moments), [0, 9]);
});

test("a game's own event called undone goes to its board", () => {
  const story = storyOf(0);
  story.add({ seq: 1, seat: 1, action: { type: "undo" }, events: [{ type: "undone", seat: 1 }] });
  assert.equal(story.moments.at(-1).state, 2);
});
