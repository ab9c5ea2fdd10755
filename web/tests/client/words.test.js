import assert from "node:assert/strict";
import test from "node:test";
import { does, duration, ordinal, plainly, playerPath, plural, seatNames, seenBy, signed } from "../../static/client/lib/old-words.js";

test("counts and ranks are in English", () => {
  assert.deepEqual([plural(0, "game"), plural(1, "game"), plural(2, "game")], ["0 games", "1 game", "2 games"]);
  assert.deepEqual([1, 2, 3, 4].map(ordinal), ["1st", "2nd", "3rd", "4th"]);
});

test("a number that rounds to zero has no sign", () => {
  assert.deepEqual([signed(12), signed(-1.26, 1), signed(-0.04, 1), signed(0)], ["+12", "−1.3", "0.0", "0"]);
});

test("a duration is a clock below an hour, and is never negative", () => {
  assert.deepEqual([-5, 0.2, 59.5, 600, 3600, 35 * 3600, 36 * 3600].map(duration), ["0:00", "0:01", "1:00", "10:00", "1 hour", "35 hours", "2 days"]);
});

test("seats that would share a name are numbered", () => {
  const seats = [{ bot: "easy" }, { user: { display_name: "Ana" } }, { bot: "easy" }, {}];
  assert.deepEqual(seatNames(seats), ["Easy bot (1)", "Ana", "Easy bot (2)", "Open seat"]);
});

test("plain words leave out the seat, the audience and empty details", () => {
  assert.equal(plainly({ type: "drew_card", seat: 1, visible_to: [1], top_card: [7], note: null }), "drew card: top card [7]");
  assert.equal(plainly({ type: "pass" }), "pass");
});

test("a username is escaped in its path", () => {
  assert.equal(playerPath({ username: "a+b@c" }), "/players/a%2Bb%40c");
});

test("your own seat is called You, with verbs to match", () => {
  const names = seenBy(["Ana", "You", `${"x".repeat(40)} (2)`], 0);
  assert.deepEqual(
    names.map((name) => does(name, "has")),
    ["You have", "“You” has", `${"x".repeat(16)}… (2) has`],
  );
  assert.equal(does(names[0], "passes"), "You pass");
});
