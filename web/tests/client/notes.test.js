import assert from "node:assert/strict";
import { test } from "node:test";
import { session } from "../../static/client/lib/api.js";
import { note, noteFor, noteForTournament } from "../../static/client/lib/notes.js";

for (const [what, id, read] of [
  ["an invite", "table", () => noteFor({ id: "game", invite: "table" })],
  ["a tournament", "cup/entry", () => noteForTournament("cup")],
]) {
  test(`people who share a browser each have their own code for ${what}`, (context) => {
    let user = "ana";
    context.mock.method(session, "user", () => ({ id: user }));
    note(id, { commitment: "seal", nonce: "first" });
    user = "ben";
    assert.equal(read(), undefined);
    assert.equal(note(id, { commitment: "seal", nonce: "second" }).nonce, "second");
    user = "ana";
    note(id, { commitment: "another seal", nonce: "third" });
    assert.deepEqual(read(), { commitment: "seal", nonce: "first" });
  });
}
