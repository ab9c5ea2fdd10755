import assert from "node:assert/strict";
import test from "node:test";
import { does, ordinal as englishOrdinal, plural } from "../../static/client/board/english.js";
import { plainly } from "../../static/client/game/plain.js";
import { rich, t, tn } from "../../static/client/lib/language.js";
import { countdown, duration, ordinal, playerPath, seatNames, seenBy, sentences, signed } from "../../static/client/lib/words.js";

test("counts and ranks are in English", () => {
  assert.deepEqual([plural(0, "game"), plural(1, "game"), plural(2, "game")], ["0 games", "1 game", "2 games"]);
  for (const place of [ordinal, englishOrdinal]) assert.deepEqual([1, 2, 3, 4, 11, 22].map(place), ["1st", "2nd", "3rd", "4th", "11th", "22nd"]);
});

test("a number that rounds to zero has no sign", () => {
  assert.deepEqual([signed(12), signed(-1.26, 1), signed(-0.04, 1), signed(0)], ["+12", "−1.3", "0.0", "0"]);
});

test("a countdown is a clock below an hour, and is never negative", () => {
  assert.deepEqual([-5, 0.2, 59.5, 600, 3600, 35 * 3600, 36 * 3600].map(countdown), ["0:00", "0:01", "1:00", "10:00", "1 hour", "35 hours", "2 days"]);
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

test("a duration is in words, and loses no part of a short one", () => {
  assert.deepEqual([30, 90, 600, 3600, 5400, 86400, 3 * 86400].map(duration), [
    "30 seconds",
    "90 seconds",
    "10 minutes",
    "1 hour",
    "90 minutes",
    "1 day",
    "3 days",
  ]);
});

test("a player's text is never taken for a place", () => {
  assert.equal(t("{a} and {b}", { a: "{b} $&", b: "x" }), "{b} $& and x");
  assert.equal(tn("{count} game", "{count} games", 1), "1 game");
  assert.deepEqual(rich("Read {link}.", { link: 7 }), ["Read ", 7, "."]);
});

test("Chinese has no space between sentences, or around a name in its own script", () => {
  assert.deepEqual([t("等待 {name} 出牌", { name: "王 小明" }), t("等待 {name} 出牌", { name: "Ana" })], ["等待王 小明出牌", "等待 Ana 出牌"]);
  assert.deepEqual([sentences("One.", false, "Two."), sentences("一。", "二。")], ["One. Two.", "一。二。"]);
});

test("names that only look alike are numbered too", () => {
  const long = (middle) => `${"x".repeat(20)}${middle}${"x".repeat(20)}`;
  const names = (...shown) => seenBy(seatNames(shown.map((display_name) => ({ user: { display_name } }))));
  assert.deepEqual(names("Sam", "sam"), ["Sam (1)", "sam (2)"]);
  assert.equal(new Set(names(long("a"), long("b"))).size, 2);
});
