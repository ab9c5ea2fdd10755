import assert from "node:assert/strict";
import test from "node:test";
import { loadBoard } from "../../static/client/game/boards.js";
import plain from "../../static/client/game/plain.js";

test("a kind with no board gets the plain board, with no warning", async (t) => {
  const warn = t.mock.method(console, "warn", () => {});
  assert.deepEqual([await loadBoard({ kind: "bare", board: null }), warn.mock.callCount()], [plain, 0]);
});

test("a board that fails to load gives way to the plain board, with a warning", async (t) => {
  const warn = t.mock.method(console, "warn", () => {});
  assert.deepEqual([await loadBoard({ kind: "broken", board: "./missing.js" }), warn.mock.callCount()], [plain, 1]);
});
