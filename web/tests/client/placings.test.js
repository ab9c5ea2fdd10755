import assert from "node:assert/strict";
import test from "node:test";
import { placings, tellPlacing } from "../../static/client/game/after/placings.js";
import plain from "../../static/client/game/plain.js";

const NAMES = ["You", "Ben", "Cleo", "Dan"];

function told(...results) {
  const seats = results.map(([side, rank, score], seat) => ({ seat, side, rank, score }));
  return placings({ seats }).map((placing) => tellPlacing(placing, NAMES, plain));
}

test("a side has one score, with its players' names and a unit", () => {
  assert.deepEqual(told([0, 2, -150], [1, 1, 71], [0, 2, -150], [1, 1, 71]), ["Ben and Dan: 71 points", "You and Cleo: −150 points"]);
});

test("rivals who tie are told apart, and a game may have no score", () => {
  assert.deepEqual(told([0, 1, 1], [1, 1, 1], [2, 3, null]), ["You: 1 point", "Ben: 1 point", "Cleo"]);
});
