// The seats and points that a format gives, as in tournaments/formats. A player is their place in the draw, from 0.

/** @typedef {{ players: number[], points: number[], timed_out: number[], voided: boolean }} Outcome */
/** @typedef {{ round: number, players: number[], points: number[], absent: number[], outcomes: Outcome[] }} Pairing */
/** @typedef {(round: { number: number, players: number, groups: number[][], earlier: Pairing[] }) => number[][]} Seating */

const EXTRA_GAMES = 3;

/** @param {number} count */
export const range = (count) => [...Array(count).keys()];
/** @param {number[]} players */
const ascending = (players) => [...players].sort((a, b) => a - b);
/** Tables go by their best draw, and byes come last. @param {number[][]} tables */
const numbered = (tables) => tables.sort((a, b) => Number(a.length === 1) - Number(b.length === 1) || Math.min(...a) - Math.min(...b));

/** Seat 0 goes to whoever had it in the fewest games. @param {number[][]} groups @param {Pairing[]} earlier */
function balanced(groups, earlier) {
  const hadIt = new Map();
  for (const { players } of earlier.flatMap(({ outcomes }) => outcomes)) hadIt.set(players[0], (hadIt.get(players[0]) ?? 0) + 1);
  return numbered(
    groups.map((group) => {
      const [first] = ascending(group).sort((a, b) => (hadIt.get(a) ?? 0) - (hadIt.get(b) ?? 0));
      return [first, ...ascending(group).filter((player) => player !== first)];
    }),
  );
}

/** @type {Seating} */
function roundRobin({ number, players }) {
  const circle = players - 1 + (players % 2);
  const tables = [];
  for (const one of range(circle)) {
    const other = (number - 1 - one + circle) % circle;
    if (one < other) tables.push((one + other) % 2 ? [one, other] : [other, one]);
    else if (one === other && circle === players) tables.push([one]);
    else if (one === other) tables.push(number % 2 ? [circle, one] : [one, circle]);
  }
  return numbered(tables);
}

/** @type {Seating} */
function knockout({ number, players, earlier }) {
  let lines = [0];
  while (lines.length < players) lines = lines.flatMap((line, _, all) => [line, 2 * all.length - 1 - line]);
  const out = new Set(earlier.flatMap(({ players: table, points }) => table.filter((_, seat) => !points[seat])));
  const span = 2 ** number;
  const groups = range(lines.length / span).map((n) => lines.slice(n * span, (n + 1) * span).filter((line) => line < players && !out.has(line)));
  return balanced(groups, earlier);
}

/** The circle method. @type {Seating} */
function legacyRoundRobin({ number, players }) {
  const [first, ...others] = range(players + (players % 2));
  const circle = [first, ...others.slice(number - 1), ...others.slice(0, number - 1)];
  const pairs = range(circle.length / 2).map((place) => [circle[place], circle[circle.length - 1 - place]]);
  return numbered(pairs.map((pair) => ascending(pair).filter((player) => player < players)));
}

/** A round's tables, by the record's format and then the tournament's. @type {Record<number, Record<string, Seating>>} */
export const SEATINGS = {
  1: { round_robin: legacyRoundRobin, swiss: ({ groups }) => numbered(groups.map(ascending)) },
  2: { round_robin: roundRobin, swiss: ({ groups, earlier }) => balanced(groups, earlier), knockout },
};

/** @param {string} format @param {number} players */
export function mostRounds(format, players) {
  if (format === "round_robin") return players - 1 + (players % 2);
  return Math.ceil(format === "knockout" ? Math.log2(players) : players / 2);
}

/** @param {Api.Tournament} terms @param {number[]} table */
export const mostGames = ({ format, games }, table) => (table.length === 2 ? games + (format === "knockout" ? EXTRA_GAMES : 0) : 1);

/** Who sits where in a pairing's game, from 1. @param {number[]} table @param {number} game @param {number[]} absent */
export function seats(table, game, absent) {
  const present = table.filter((player) => !absent.includes(player));
  return game % 2 ? present : present.reverse();
}

/** Those who are present place above the absent, and tie if they did not play. @param {Pairing} pairing */
function tablePoints({ players: table, absent, outcomes: [game] }) {
  const present = game?.players ?? seats(table, 1, absent);
  const won = game?.points ?? present.map(() => 0.5);
  return table.map((player) => {
    const seat = present.indexOf(player);
    return seat < 0 || !won.some(Boolean) ? 0 : (won[seat] * (present.length - 1) + table.length - present.length) / (table.length - 1);
  });
}

/**
 * A pairing's points, or null if it needs another game.
 * @param {Api.Tournament} terms @param {Pairing} pairing @param {boolean} closed Whether it can have no more games.
 */
export function pointsOf({ format, games }, pairing, closed) {
  const { players: table, absent, outcomes } = pairing;
  if (table.length === 1) return [format === "round_robin" ? 0 : 1];
  if (table.length > 2) return tablePoints(pairing);
  const gone = table.map((player) => absent.includes(player) || outcomes.some((game) => !game.voided && game.timed_out.includes(player)));
  const left = Math.max(games - outcomes.length, 0);
  const [first, second] = table.map((player, seat) =>
    outcomes.reduce((sum, game) => sum + game.points[game.players.indexOf(player)], gone[1 - seat] && !gone[seat] ? left : 0),
  );
  const stopped = closed || gone.includes(true);
  if (format !== "knockout") {
    if (left && !stopped) return null;
    const share = (Math.sign(first - second) + 1) / 2;
    return first || second ? [share, 1 - share] : [0, 0];
  }
  if (!stopped && Math.abs(first - second) <= left && outcomes.length < games + EXTRA_GAMES) return null;
  return (first - second || Number(gone[1]) - Number(gone[0]) || table[1] - table[0]) > 0 ? [1, 0] : [0, 1];
}
