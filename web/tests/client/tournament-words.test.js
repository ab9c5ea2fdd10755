import assert from "node:assert/strict";
import test from "node:test";
import { ordinal } from "../../static/client/lib/words.js";
import { namingOf } from "../../static/client/tournament/names.js";
import { obstacleToJoining, ownState, progress, score } from "../../static/client/tournament/words.js";

test("scores and ranks read as people write them", () => {
  assert.equal([0, 0.5, 2, 2.25, 10.75].map(score).join(" "), "0 ½ 2 2¼ 10¾");
  assert.equal([1, 4, 11, 13, 21, 102, 112, 503].map(ordinal).join(" "), "1st 4th 11th 13th 21st 102nd 112th 503rd");
});

test("the page counts down to a start, and says why a tournament ended", () => {
  const open = { status: "open", starts_at: new Date(90_000).toISOString() };
  assert.deepEqual([progress(open, 0), progress(open, 91_000)], ["Starts in 1:30", "Starting…"]);
  assert.equal(progress({ status: "cancelled", end_reason: "called_off", games_left: 2 }, 0), "It was called off. 2 games in play.");
});

test("a bye, a forfeit and a withdrawal are said in words", () => {
  const said = (pairing, you = {}) => ownState({ status: "running", round: 2, rounds: 2, you }, undefined, pairing);
  assert.equal(said({ players: [1], points: [1] }), "You have a bye in round 2, which is worth 1 point. This is the last round.");
  assert.equal(said({ players: [1], points: [0] }), "You have a bye in round 2. This is the last round.");
  assert.equal(said({ players: [1, 2], points: [1, 0] }), "Your opponent has withdrawn, so you get 1 point. This is the last round.");
  assert.equal(said(undefined, { withdrawn: "removed" }), "The organiser removed you from this tournament. Your results stand.");
});

test("a refusal to join is foreseen from the tournament and the viewer", () => {
  const open = { status: "open", format: "round_robin", players: 19, ranked: false };
  const said = (changes, viewer = null) => obstacleToJoining({ ...open, ...changes }, viewer)?.text;
  assert.deepEqual([said({}), said({ ranked: true }, { guest: false })], [undefined, undefined]);
  assert.equal(said({ players: 20 }), "This tournament is full.");
  assert.equal(said({ status: "running" }), "This tournament has already started.");
  assert.equal(said({ status: "cancelled" }), "This tournament was cancelled.");
  assert.deepEqual([said({ ranked: true }), said({ ranked: true }, { guest: true })], Array(2).fill("This tournament is ranked."));
  assert.equal(said({ ranked: true }, { is_bot: true }), "This tournament is ranked. A bot account cannot join.");
});

const member = (username, display_name) => ({ id: `id-${username}`, username, display_name });
const guest = (digits, display_name) => ({ id: `id-${digits}`, username: `guest-${digits.padStart(12, "0")}`, display_name });
const named = (...users) => users.map(namingOf(users));

test("names that look alike get a mark, and others get none", () => {
  assert.deepEqual(named(member("sam1", "Sam"), guest("3f9a", "SAM\u200b"), member("ana", "Ana")), ["Sam (sam1)", "SAM\u200b (3F9A)", "Ana"]);
  const deleted = (digits) => ({ ...guest(digits, ""), deleted: true });
  assert.deepEqual(named(deleted("0001"), deleted("0002")), ["Deleted player (0001)", "Deleted player (0002)"]);
});

test("long names that differ only in the part left out are told apart", () => {
  const long = (middle) => `${"a".repeat(30)}${middle}${"z".repeat(30)}`;
  assert.deepEqual(named(member("one", long("1")), member("two", long("2"))), ["aaaaaaaaaaaaaaaa…zzzz (one)", "aaaaaaaaaaaaaaaa…zzzz (two)"]);
});

test("a mark that clashes, or that somebody copies into their name, gives way to the username", () => {
  assert.deepEqual(named(guest("13f9a", "Sam"), guest("23f9a", "Sam")), ["Sam (guest-000000013f9a)", "Sam (guest-000000023f9a)"]);
  assert.deepEqual(named(guest("3f9a", "Sam"), guest("77aa", "Sam"), member("eve", "Sam (77AA)")), [
    "Sam (3F9A)",
    "Sam (guest-0000000077aa)",
    "Sam (77AA) (eve)",
  ]);
});

test("a person's name does not depend on the order of a list, or on being in several", () => {
  const [ana, one, two] = [member("ana", "Ana"), guest("0001", "Sam"), guest("0002", "Sam")];
  assert.deepEqual(named(two, ana, one, ana, two), ["Sam (0002)", "Ana", "Sam (0001)", "Ana", "Sam (0002)"]);
});
