import assert from "node:assert/strict";
import { createHash, createHmac } from "node:crypto";
import test from "node:test";
import { verify } from "../../static/client/tournament/verify.js";

const sealed = (secret) => ({ secret, commitment: createHash("sha256").update(secret, "hex").digest("hex") });
const fairness = sealed("ab".repeat(32));
const NOTE = { commitment: fairness.commitment, nonce: "n1" };
// As tournaments/formats.py pairs five players.
const SCHEDULE = ["14 23 0", "01 34 2", "02 13 4", "03 24 1", "04 12 3"];

function record(format = "round_robin", schedule = SCHEDULE) {
  const pairings = schedule.flatMap((tables, before) =>
    tables.split(" ").map((table, index) => {
      const players = [...table].map(Number);
      const key = Buffer.from(fairness.secret, "hex");
      const label = `${before + 1}/${index + 1}`;
      const own = { ...sealed(createHmac("sha256", key).update(label).digest("hex")), nonces: players.map((player) => `n${player}`) };
      return { round: before + 1, table: index + 1, players, game: table[1] ? label : null, fairness: table[1] ? own : null };
    }),
  );
  const players = [0, 1, 2, 3, 4].map((number) => ({ user: { id: `u${number}` }, nonce: `n${number}` }));
  return { format: 1, tournament: { format, round: schedule.length, fairness: { ...fairness } }, players, pairings };
}
const verdicts = (...given) => verify(...given).map(([verdict]) => verdict);
const faults = (document, note = NOTE) => verify(document, note, "u1").flatMap(([verdict, text]) => (verdict === "failed" ? text : []));

test("an honest record passes, as far as this browser can know", () => {
  assert.deepEqual(verdicts(record(), NOTE, "u1"), Array(5).fill("passed"));
  assert.deepEqual(verdicts(record("swiss", ["01 23 4", "04 12 3"]), NOTE, undefined), Array(4).fill("passed"));
  assert.deepEqual(verdicts(record(), undefined, "u1"), ["passed", "unknown", "passed", "passed"]);
  assert.deepEqual(verdicts(record(), { commitment: fairness.commitment }, "u1"), ["passed", "passed", "unknown", "passed", "passed"]);
});

for (const [what, tamper, fault] of [
  ["another secret", (r) => (r.tournament.fairness.secret = "cd".repeat(32)), /does not match the seal/],
  ["another secret with its own seal", (r) => (r.tournament.fairness = sealed("cd".repeat(32))), /not the one that this browser saw/],
  ["a changed nonce of the viewer's", (r) => (r.players[1].nonce = "x"), /Your code was not used/],
  ["a changed nonce of another's", (r) => (r.players[2].nonce = "x"), /round 1, table 2 does not/],
  ["a game with a secret of its own", (r) => Object.assign(r.pairings[3].fairness, sealed("cd".repeat(32))), /round 2, table 1 does not/],
  ["a game with another commitment", (r) => (r.pairings[3].fairness.commitment = fairness.commitment), /round 2, table 1 does not/],
  ["a game with no secret", (r) => (r.pairings[0].fairness = null), /round 1, table 1 does not/],
  ["a missing round", (r) => r.pairings.splice(3, 3), /rounds 1 to 5/],
  ["a missing last round", (r) => r.pairings.splice(12), /rounds 1 to 5/],
  ["a skipped table number", (r) => (r.pairings[2].table = 4), /Round 1's seats and tables/],
  ["a player seated twice", (r) => (r.pairings[2].players = [1]), /Round 1 seats somebody twice/],
  ["a player who never joined", (r) => (r.pairings[2].players = [5]), /Round 1 seats somebody twice/],
  ["a table of three", (r) => r.pairings[0].players.push(0), /not a tournament record/],
  ["a later format", (r) => (r.format = 2), /not a tournament record/],
]) {
  test(`a record with ${what} fails`, () => {
    const document = record();
    tamper(document);
    assert.match(faults(document)[0], fault);
  });
}

test("nothing is ticked once the seal has failed", () => {
  const [otherSecret, otherSeal] = [record(), record()];
  otherSecret.tournament.fairness.secret = "cd".repeat(32);
  otherSeal.tournament.fairness = sealed("cd".repeat(32));
  for (const document of [otherSecret, otherSeal]) {
    assert.deepEqual(verdicts(document, NOTE, "u1"), ["failed", "failed"]);
    assert.match(faults(document)[1], /the server could have picked/);
  }
});

test("seats, tables or a schedule that the server picked fail, though every secret follows from them", () => {
  const picked = [record("swiss", ["10 23 4"]), record("swiss", ["23 01 4"]), record("swiss", ["0 12 34"]), record("round_robin", ["01 23 4"])];
  for (const document of picked) assert.deepEqual(faults(document), ["Round 1's seats and tables do not follow the order of joining."]);
});
