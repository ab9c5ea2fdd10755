import assert from "node:assert/strict";
import test from "node:test";
import { loadBoard } from "../../static/client/game/boards.js";
import plain from "../../static/client/game/plain.js";

globalThis.document = { querySelector: () => ({ dataset: { boards: "broken other" } }) };

test("a kind that the page does not list gets the plain board, with no warning", async (t) => {
  const warn = t.mock.method(console, "warn", () => {});
  assert.deepEqual([await loadBoard("broke"), warn.mock.callCount()], [plain, 0]);
});

test("a board that fails to load gives way to the plain board, with a warning", async (t) => {
  const warn = t.mock.method(console, "warn", () => {});
  assert.deepEqual([await loadBoard("broken"), warn.mock.callCount()], [plain, 1]);
});
