import assert from "node:assert/strict";
import test from "node:test";
import { ordinal } from "../../static/client/lib/words.js";
import { namingOf } from "../../static/client/tournament/names.js";
import { ownState } from "../../static/client/tournament/own-words.js";
import { figures, obstacleToJoining, plannedRounds, progress, remarks, score } from "../../static/client/tournament/words.js";

test("scores and ranks read as people write them", () => {
  assert.equal([0, 0.5, 2, 2.25, 10.75].map((value) => score(value, { table_size: 2 })).join(" "), "0 ½ 2 2¼ 10¾");
  assert.equal([0, 2 / 3, 1.5].map((value) => score(value, { table_size: 4 })).join(" "), "0.00 0.67 1.50");
  assert.equal([1, 4, 11, 13, 21, 102, 112, 503].map(ordinal).join(" "), "1st 4th 11th 13th 21st 102nd 112th 503rd");
});

test("the page counts down to a start, and says why a tournament ended", () => {
  const open = { status: "open", starts_at: new Date(90_000).toISOString() };
  assert.deepEqual([progress(open, 0), progress(open, 91_000)], ["Starts in 1:30", "Starting…"]);
  assert.equal(progress({ status: "cancelled", end_reason: "called_off", games_left: 2 }, 0), "It was called off. 2 games in play.");
});

test("a tournament that waits, or that somebody cancelled, says for whom or by whom", () => {
  assert.equal(progress({ status: "cancelled", end_reason: "called_off", cancelled_by: "staff" }, 0), "Staff cancelled it.");
  assert.equal(progress({ status: "running", waiting: "rules_changed", games_left: 1 }, 0), "It waits for staff, because its game's rules have changed.");
  assert.match(progress({ status: "running", paused_until: "2030-06-15T12:00:00Z" }, 0), /^The next round starts when the organiser says, and by .*2030/);
});

test("the organiser hears before the start that a Swiss will be shorter than they asked", () => {
  assert.equal(
    plannedRounds({ players: 7, rounds: 5, planned_rounds: 4 }),
    "With 7 players, it will have 4 rounds. You asked for 5, which takes more players.",
  );
  assert.equal(plannedRounds({ players: 7, rounds: null, planned_rounds: 3 }), "With 7 players, it will have 3 rounds.");
  assert.equal(plannedRounds({ players: 1, rounds: 5, planned_rounds: null }), "");
});

const [ANA, BEN, CLEO] = ["Ana", "Ben", "Cleo"].map((id) => ({ id }));
const SWISS = { status: "running", format: "swiss", games: 1, table_size: 2, players: 6, round: 2, rounds: 3, you: {} };
const KNOCKOUT = { ...SWISS, format: "knockout", games: 3 };
const PLAYED = { round: 2, status: "played", players: [BEN, ANA], points: [0, 1], wins: [0, 1], games: ["a"], outcomes: [], absent: [], counted: true };
const BYE = { status: "bye", players: [ANA], points: [1], games: [] };
const VOID = { status: "voided", timed_out: [true, false] };
const LATE = { status: "played", timed_out: [false, true] };
const NEXT = "This page will take you to your next game.";

for (const [what, tournament, placing, pairings, expected] of [
  ["a bye", SWISS, {}, [BYE], `You have a bye in round 2, which is worth 1 point. ${NEXT}`],
  ["a bye for nothing", { ...SWISS, rounds: 2 }, {}, [{ ...BYE, points: [0] }], "You have a bye in round 2. This is the last round."],
  ["a knockout's bye", KNOCKOUT, {}, [BYE], `You have a bye in round 2. ${NEXT}`],
  ["a forfeit", SWISS, {}, [{ status: "forfeit", absent: [true, false] }], `Your opponent has withdrawn. You scored 1 point in round 2. ${NEXT}`],
  ["a forfeit that does not count", SWISS, {}, [{ counted: false }], `Round 2 does not count for you, because your opponent played too little. ${NEXT}`],
  ["a time-out", SWISS, {}, [{ points: [1, 0], outcomes: [LATE] }], `Your time ran out. You scored 0 points in round 2. ${NEXT}`],
  ["a share of a table", { ...SWISS, table_size: 4 }, {}, [{ points: [1, 2 / 3] }], `You scored 0.67 points in round 2. ${NEXT}`],
  ["a pause", { ...SWISS, paused_until: "then" }, {}, [{}], `You scored 1 point in round 2. The organiser will start the next round. ${NEXT}`],
  ["joining late", SWISS, { late: true }, [], `You play from the next round. ${NEXT} You joined late, so the rounds that you missed count as forfeited.`],
  ["a game at a table", { ...SWISS, you: { game: "a" } }, {}, [{ players: [BEN, ANA, CLEO] }], "Your game of round 2, against Ben and Cleo, is on."],
  [
    "a match's later game",
    { ...KNOCKOUT, you: { game: "b" } },
    {},
    [{ games: ["a", "b"] }],
    "Game 2 of your match against Ben is on. You have won 1 and lost 0.",
  ],
  [
    "going out by the draw",
    { ...KNOCKOUT, status: "finished" },
    { status: "out", rank: 3 },
    [{ points: [1, 0], by_draw: true }],
    "You went out in round 2, against Ben. The match was level, so the draw decided it. You came 3rd of 6.",
  ],
  [
    "a match forfeited during a ban that is now lifted",
    KNOCKOUT,
    { status: "out" },
    [{ points: [1, 0], absent: [false, true] }],
    "You went out in round 2, against Ben. You forfeited, because you were removed or banned at the time.",
  ],
  [
    "a round forfeited before being let back in",
    SWISS,
    {},
    [{ status: "forfeit", points: [1, 0], absent: [false, true] }],
    `You forfeited, because you were removed or banned at the time. You scored 0 points in round 2. ${NEXT}`,
  ],
  [
    "a tie-break and an earlier void",
    { ...SWISS, status: "finished" },
    { by_tiebreak: true },
    [{ round: 1, outcomes: [VOID] }, {}],
    "You came 2nd of 6, with 2 points. Others have the same points, so your tie-break of 3½ decided your place. Staff voided a game of yours in round 1.",
  ],
  [
    "a removal",
    { ...SWISS, status: "finished", you: { withdrawn: "removed" } },
    { rank: null },
    [{}],
    "The organiser removed you from this tournament. You have no place in the standings.",
  ],
  [
    "a ban",
    { ...SWISS, you: { withdrawn: "banned" } },
    { rank: null },
    [{}],
    "Staff banned you, which took you out of this tournament. You have no place in the standings.",
  ],
  [
    "leaving too early",
    { ...SWISS, you: { withdrawn: "left" } },
    { counted: false },
    [{}],
    "You left this tournament. You played too little for your results to count.",
  ],
  ["a cancellation", { ...SWISS, status: "cancelled", cancelled_by: "organiser" }, {}, [{}], "The organiser cancelled it. No more games will start."],
]) {
  test(`an entrant is told of ${what}`, () => {
    const own = {
      placing: { user: ANA, status: "playing", rank: 2, points: 2, tiebreak: 3.5, counted: true, ...placing },
      pairings: pairings.map((changes) => ({ ...PLAYED, ...changes })),
    };
    assert.equal(ownState({ tournament, own, nameOf: ({ id }) => id }), expected);
  });
}

test("a match shows its wins, a single game its points, and a void neither", () => {
  assert.deepEqual(figures({ ...PLAYED, wins: [1, 2] }, KNOCKOUT), ["1", "2"]);
  assert.deepEqual(figures({ ...PLAYED, points: [0.5, 0.5] }, SWISS), ["½", "½"]);
  assert.equal(figures({ ...PLAYED, status: "voided", points: [0, 0] }, SWISS), null);
});

test("a pairing says what its figures do not show", () => {
  assert.deepEqual(remarks(PLAYED, SWISS), []);
  assert.deepEqual(remarks({ ...PLAYED, outcomes: [VOID], by_draw: true }, KNOCKOUT), ["1 game voided", "decided by the draw"]);
  assert.deepEqual(remarks({ ...PLAYED, outcomes: [LATE] }, KNOCKOUT), ["time ran out"]);
  assert.deepEqual(remarks({ ...PLAYED, status: "forfeit", counted: false }, SWISS), ["forfeit", "does not count"]);
});

test("a refusal to join is foreseen from the tournament and the viewer", () => {
  const open = { status: "open", joinable: true, ranked: false };
  const said = (changes, viewer = null) => obstacleToJoining({ ...open, ...changes }, viewer)?.text;
  assert.deepEqual([said({}), said({ ranked: true }, { guest: false })], [undefined, undefined]);
  assert.equal(said({ joinable: false }), "This tournament is full.");
  assert.equal(said({ status: "running" }), undefined);
  assert.match(said({ you_were_removed: true }), /^The organiser removed you/);
  assert.equal(said({ status: "running", joinable: false }), "This tournament has already started.");
  assert.equal(said({ status: "cancelled", joinable: false }), "This tournament was cancelled.");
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
