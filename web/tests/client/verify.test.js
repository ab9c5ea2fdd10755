import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { verify } from "../../static/client/game/verify.js";
import { replay } from "./replay.js";

const DOCS = readFileSync(new URL("../../../docs/fairness.md", import.meta.url), "utf8");
const vector = (quantity) => DOCS.split(`\n| ${quantity} | `)[1].split(" |")[0].replaceAll("`", "");
const secret = Buffer.from([...Array(32).keys()]).toString("hex");
const commitment = vector("Commitment");

function check({ draws = async function* () {}, note = { commitment, nonce: "alpha" }, ...changes } = {}) {
  const game = { seats: [{}, {}], fairness: { secret, commitment, nonces: ["alpha", ""], ...changes }, log: [{ seq: 0, events: [{ type: "started" }] }] };
  return verify(game, replay({ draws }, game), note);
}
const verdicts = async (changes) => (await check(changes)).map(([verdict]) => verdict).join(" ");

test("draws match the vectors in the docs", async () => {
  let chance;
  await check({
    draws(_events, given) {
      chance = given;
      return [];
    },
  });
  const deck = Array.from({ length: 60 }, (_, i) => 1 + Math.floor(i / 4));
  assert.equal(String(await chance("first").below(2)), vector("`first`, with two seats"));
  assert.equal(String(await chance("first").below(100_000)), vector("`first`, a number below 100,000"));
  assert.equal((await chance("roll/1/3").dice(2)).join(" "), vector("`roll/1/3`"));
  assert.equal((await chance("roll/1/12/2").dice(5)).join(" "), vector("`roll/1/12/2`"));
  assert.equal((await chance("deal/0").shuffled(deck)).slice(0, 7).join(" "), vector("`deal/0`, seat 0"));
});

test("an honest game passes every check", async () => {
  assert.equal(await verdicts(), "passed passed passed passed");
});

test("another secret, commitment or nonce fails its own check, and a broken seal earns no later tick", async () => {
  assert.equal(await verdicts({ secret: "00".repeat(32) }), "failed passed failed");
  assert.equal(await verdicts({ note: { commitment: "other", nonce: "alpha" } }), "passed failed failed");
  assert.equal(await verdicts({ nonces: ["beta", ""] }), "passed passed failed passed");
});

test("what cannot be checked is unknown, and not passed", async () => {
  assert.equal(await verdicts({ note: null }), "passed unknown passed");
  assert.equal(await verdicts({ note: { commitment } }), "passed passed unknown passed");
  assert.equal(await verdicts({ draws: null }), "passed passed passed unknown");
});

test("a wrong draw is named by its move", async () => {
  async function* draws([event], chance) {
    yield [event, [6, 6], await chance("roll/1/3").dice(2)];
  }
  assert.deepEqual((await check({ draws })).at(-1), ["failed", "Move 0 showed 6,6, but the secret gives 3,2."]);
});
