import assert from "node:assert/strict";
import test from "node:test";
import { ledger } from "../../static/client/game/after/ledger.js";

const RESIGNED = { reason: "resigned", ranks: [2, 1] };

function rows(unit, terms, ending = RESIGNED) {
  const report = { luck: 0, loss: 0, others_luck: 0, others_loss: 0, ending: 0, ...terms };
  const { start, changes, result } = ledger({ unit, seats: [report, report] }, 0, ["You", "Ben"], ending);
  return [start, ...changes, result];
}

test("the printed terms add up to the printed result, each within a tenth of the truth", () => {
  for (let seed = 1; seed < 2000; seed++) {
    const [expected, luck, loss, others_luck] = [1, 2, 3, 4].map((n) => Math.abs(Math.sin(seed * n)));
    const ending = 1 - (expected + luck - loss + others_luck);
    const shown = rows("chance_to_win", { expected, luck, loss, others_luck, ending, result: 1 }).map(({ tenths }) => tenths);
    assert.equal(shown.pop(), 1000);
    assert.equal(
      shown.reduce((sum, term) => sum + term),
      1000,
    );
    for (const [index, exact] of [expected, luck, -loss, others_luck, 0, ending].entries()) assert.ok(Math.abs(shown[index] - 1000 * exact) < 1);
  }
});

test("each way to end has its own words", () => {
  const labels = (...details) =>
    rows(...details)
      .map(({ label }) => label)
      .join("; ");
  assert.equal(
    labels("chance_to_win", { expected: 0.5, ending: -0.5, result: 0 }),
    "Chance at the start; Your luck; Your mistakes; Ben's luck; Ben's mistakes; Withdrawal; Result: lost",
  );
  assert.equal(labels("points", { expected: 254, ending: -254, result: 0 }), "Average with best play; Luck; Mistakes; Turns not played; Final score");
  assert.match(labels("points", { expected: 254, result: 254 }, { reason: "abandoned", ranks: null }), /Mistakes; Outlook when play stopped$/);
});
