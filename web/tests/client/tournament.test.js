import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { verify } from "../../static/client/tournament/verify.js";

// `verify_game` is tested with these too.
const { records, forgeries } = JSON.parse(readFileSync(new URL("../../../tournaments/tests/vectors.json", import.meta.url), "utf8"));
const { swiss, knockout } = records;
const NOTE = { commitment: swiss.tournament.fairness.commitment, nonce: "n1" };

/** A copy. Each change is a path, and then the value to put there. */
function changed(record, ...changes) {
  const copy = structuredClone(record);
  for (const change of changes) change.slice(0, -2).reduce((part, key) => part[key], copy)[change.at(-2)] = change.at(-1);
  return copy;
}
const verdicts = async (...given) => (await verify(...given)).map(([verdict]) => verdict);
const faults = async (...given) => (await verify(...given)).flatMap(([verdict, text]) => (verdict === "failed" ? text : []));

for (const [name, record] of Object.entries(records)) {
  test(`an honest record passes: ${name}`, async () => {
    const note = { commitment: record.tournament.fairness.commitment, nonce: record.players[1].nonce };
    assert.deepEqual(await verdicts(record, note, "u1"), Array(record.format === 1 ? 5 : 7).fill("passed"));
  });
}

for (const { what, of, changes, fault } of forgeries) {
  test(`a record with ${what} fails`, async () => {
    assert.match((await faults(changed(records[of], ...changes))).join("\n"), new RegExp(fault));
  });
}

test("the page says what this browser cannot know", async () => {
  const rest = Array(4).fill("passed");
  assert.deepEqual(await verdicts(swiss, NOTE, undefined), ["passed", "passed", ...rest]);
  assert.deepEqual(await verdicts(swiss, undefined, "u1"), ["passed", "unknown", ...rest]);
  assert.deepEqual(await verdicts(swiss, { commitment: NOTE.commitment }, "u1"), ["passed", "passed", "unknown", ...rest]);
});

test("a code that is not the one that this browser sent fails", async () => {
  assert.deepEqual(await faults(swiss, { ...NOTE, nonce: "x" }, "u1"), ["Your code was not used."]);
});

test("nothing is ticked once the seal has failed", async () => {
  const otherSecret = changed(swiss, ["tournament", "fairness", "secret", "cd".repeat(32)]);
  for (const [record, fault] of [
    [otherSecret, /does not match the seal/],
    [knockout, /not the one that this browser saw/],
  ]) {
    assert.deepEqual(await verdicts(record, NOTE, "u1"), ["failed", "failed"]);
    const [first, second] = await faults(record, NOTE, "u1");
    assert.match(first, fault);
    assert.match(second, /the server could have picked/);
  }
});
