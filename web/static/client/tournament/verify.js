// Checks that a tournament's draw, seats, dice and points follow from its one secret, as tournaments/record.py does.

import { bytesOf, Draw, finding, same, sealOf } from "../game/verify.js";
import { hex } from "../lib/api.js";
import { t, tn } from "../lib/language.js";
import { hmac, sha256 } from "../lib/sha256.js";
import { mostGames, mostRounds, pointsOf, range, SEATINGS, seats } from "./formats.js";

/** @import { Pairing } from "./formats.js" */

/** Each player's place in the draw, from 0, in the order of joining. @param {Api.TournamentRecord} record */
async function drawOf({ format, tournament, players }) {
  if (format === 1) return range(players.length);
  const nonces = players.filter(({ late }) => !late).map(({ nonce }) => nonce);
  const order = await new Draw(hmac(bytesOf(tournament.fairness.secret), nonces.join(",")), "order").shuffled(range(nonces.length));
  return players.map((_, n) => (n < nonces.length ? order.indexOf(n) : n));
}

/** @param {Api.TournamentRecord} record @param {number[]} draw */
function faultInDraw({ tournament, players, pairings }, draw) {
  if (players.some((player, n) => player.draw !== draw[n] + 1)) return t("The draw does not follow from the secret and the codes.");
  // Or the server could change the draw, by choosing whose codes to leave out of it.
  const began = new Set(pairings.flatMap((pairing) => (pairing.round === 1 ? pairing.players : [])));
  const onTime = tournament.format === "swiss" ? players.filter(({ late }) => !late).length : players.length;
  if (players.some(({ late }, n) => late !== n >= onTime || late === began.has(n))) return t("The latecomers are not those who missed the start.");
  return "";
}

/** In format 1, a pairing is its one game. @param {number} format @param {Api.RecordedPairing} pairing */
function gamesOf(format, { outcomes, game, fairness, players }) {
  if (format > 1) return outcomes;
  return game || fairness ? [{ players, fairness, points: [], timed_out: [], voided: false }] : [];
}

/** @param {Api.TournamentRecord} record @param {number[]} draw @returns {Pairing[]} */
function byDraw({ format, pairings }, draw) {
  const drawn = (/** @type {number[]} */ players) => players.map((player) => draw[player]);
  return pairings.map((pairing) => ({
    round: pairing.round,
    players: drawn(pairing.players),
    points: pairing.points ?? [],
    absent: drawn(pairing.absent ?? []),
    outcomes: gamesOf(format, pairing).map((game) => ({ ...game, players: drawn(game.players), timed_out: drawn(game.timed_out) })),
  }));
}

/** @param {Api.TournamentRecord} record @param {Pairing[]} drawn */
function faultInTables({ format, tournament, players, pairings }, drawn) {
  const rounds = pairings.map(({ round }) => round).filter((round, index, all) => round !== all[index - 1]);
  if (
    rounds.length !== tournament.round ||
    rounds.some((round, index) => round !== index + 1) ||
    rounds.length > mostRounds(tournament.format, players.length)
  ) {
    return t("The pairings are not those of rounds 1 to {round}.", { round: tournament.round });
  }
  for (const round of rounds) {
    const own = pairings.filter((pairing) => pairing.round === round);
    const seated = own.flatMap((pairing) => pairing.players);
    if (new Set(seated.filter((player) => players[player])).size !== seated.length)
      return t("Round {round} seats somebody twice, or who never joined.", { round });
    const tables = drawn.filter((pairing) => pairing.round === round).map((pairing) => pairing.players);
    const groups = tables.filter((table) => table.length <= (tournament.table_size ?? 2));
    const earlier = drawn.filter((pairing) => pairing.round < round);
    const right = SEATINGS[format][tournament.format]({ number: round, players: players.length, groups, earlier });
    if (!same(tables, right) || own.some(({ table }, index) => table !== index + 1)) {
      return format > 1
        ? t("Round {round}'s seats and tables do not follow the draw.", { round })
        : t("Round {round}'s seats and tables do not follow the order of joining.", { round });
    }
  }
  return "";
}

/** @param {Api.TournamentRecord} record @param {Api.RecordedPairing} pairing */
function gamesFollow({ format, tournament, players }, pairing) {
  return gamesOf(format, pairing).every(({ players: sat, fairness }, before) => {
    const secret = hmac(bytesOf(tournament.fairness.secret), [pairing.round, pairing.table, ...(before ? [before + 1] : [])].join("/"));
    const missing = (pairing.absent ?? []).filter((player) => !sat.includes(player));
    const due = seats(pairing.players, before + 1, missing);
    const nonces = due.map((player) => players[player]?.nonce);
    return due.length > 1 && same([sat, fairness?.secret, fairness?.commitment, fairness?.nonces], [due, hex(secret), hex(sha256(secret)), nonces]);
  });
}

/** Whether the points are what the games give, and the games as many as the pairing needed. @param {Api.Tournament} terms @param {Pairing} pairing */
function pointsFollow(terms, pairing) {
  const { round, players: table, points, absent, outcomes: games } = pairing;
  const are = (/** @type {number[] | null} */ due) => due?.length === points.length && due.every((each, seat) => Math.abs(each - points[seat]) < 1e-9);
  const voided = games.some((game) => game.voided);
  const cutShort = terms.status === "cancelled" && round === terms.round;
  const within = (/** @type {number[]} */ some, /** @type {number[]} */ all) => some.every((player) => all.includes(player));
  if (!within(absent, table) || games.some((game) => game.points.length !== game.players.length || !within(game.timed_out, game.players))) return false;
  if (games.length > mostGames(terms, table) || (table.length > 2 && !(games.length || absent.length || cutShort))) return false;
  const needless = games.some((_, before) => before && pointsOf(terms, { ...pairing, absent: [], outcomes: games.slice(0, before) }, false));
  if (needless && !voided) return false;
  if (cutShort && are(table.map(() => 0))) return true;
  // Whoever had gone on stays in, and the record no longer shows why they did.
  if (voided && terms.format === "knockout") return are([0, 1]) || are([1, 0]);
  return are(pointsOf(terms, pairing, voided || cutShort));
}

/** @param {Api.TournamentRecord} record @returns {Promise<Finding[]>} */
async function checkRounds(record) {
  const { format, tournament, pairings } = record;
  const draw = await drawOf(record);
  const drawn = byDraw(record, draw);
  const tables = faultInTables(record, drawn);
  const unfair = pairings.find((pairing) => !gamesFollow(record, pairing));
  const dice = finding(
    !unfair,
    tn(
      "{count} game checked here: it has the secret and the codes that the tournament gives it.",
      "{count} games checked here: each has the secret and the codes that the tournament gives it.",
      drawn.flatMap(({ outcomes }) => outcomes).length,
    ),
    t("The game of round {round}, table {table} does not have the secret and the codes that the tournament gives it.", { ...unfair }),
  );
  if (format === 1) return [finding(!tables, t("The seats and tables of every round follow the order of joining."), tables), dice];
  const order = faultInDraw(record, draw);
  const miscounted = pairings.find((_, index) => !pointsFollow(tournament, drawn[index]));
  return [
    finding(!order, t("The draw follows from the secret and the players' codes."), order),
    finding(!tables, t("The seats and tables of every round follow the draw."), tables),
    dice,
    finding(
      !miscounted,
      t("The points of every pairing follow from the results of its games."),
      t("The points of round {round}, table {table} do not follow from its games.", { ...miscounted }),
    ),
  ];
}

/** @param {Api.TournamentRecord} record @param {Note | undefined} note @returns {Finding[]} */
function checkSeal({ tournament: { fairness } }, note) {
  const digest = hex(sha256(bytesOf(fairness.secret)));
  const revealed = finding(
    digest === fairness.commitment,
    t("The revealed secret has the seal {seal}, as promised.", { seal: sealOf(digest) }),
    t("The revealed secret does not match the seal. Its own is {seal}.", { seal: sealOf(digest) }),
  );
  if (!note) return [revealed, ["unknown", t("This browser did not see the tournament before it ended, so it has no seal to compare.")]];
  const seal = sealOf(note.commitment);
  const remembered = finding(
    note.commitment === fairness.commitment,
    t("This browser saw the same seal, {seal}, before the tournament ended.", { seal }),
    t("The seal is not the one that this browser saw earlier, {seal}.", { seal }),
  );
  return [revealed, remembered];
}

/** @param {Api.TournamentRecord} record @param {Note | undefined} note @param {string | undefined} viewer @returns {Finding[]} */
function checkOwnCode({ players }, note, viewer) {
  const own = players.find(({ user }) => user.id === viewer);
  if (!note || !own) return [];
  if (!note.nonce) return [["unknown", t("You did not join from this browser, so it has no code of yours to compare.")]];
  return [finding(own.nonce === note.nonce, t("Your random code is the one that this browser sent."), t("Your code was not used."))];
}

/** @param {Api.TournamentRecord} record */
const isReadable = ({ format, tournament, pairings }) =>
  Object.hasOwn(SEATINGS[format] ?? {}, tournament.format) &&
  /^[0-9a-f]{64}$/.test(tournament.fairness.secret) &&
  pairings.every(({ players, outcomes }) => players.length > 0 && players.every(Number.isInteger) && (format === 1 || Array.isArray(outcomes)));

/**
 * @param {Api.TournamentRecord} record @param {Note | undefined} note What this browser saw and sent.
 * @param {string | undefined} viewer A user's id. @returns {Promise<Finding[]>}
 */
export async function verify(record, note, viewer) {
  if (!isReadable(record)) return [["failed", t("This is not a tournament record that can be checked.")]];
  const sealed = checkSeal(record, note);
  const broken = sealed.filter(([verdict]) => verdict === "failed");
  // Every other check rests on the secret, so a tick would mean nothing.
  if (broken.length) return [...broken, ["failed", t("The secret is not the one that was promised, so the server could have picked the draws of every game.")]];
  return [...sealed, ...checkOwnCode(record, note, viewer), ...(await checkRounds(record))];
}
