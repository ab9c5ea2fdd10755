// Checks that a tournament's games got their dice from its one secret, as tournaments/record.py does.

import { bytesOf, finding, same, sealOf } from "../game/verify.js";
import { hex } from "../lib/api.js";
import { t, tn } from "../lib/language.js";
import { hmac, sha256 } from "../lib/sha256.js";

const FORMAT = 1;
const NOBODY = -1;

/** By the order of joining, with a bye last. @param {number[][]} tables */
const inOrder = (tables) =>
  tables.map((table) => table.filter((player) => player !== NOBODY).sort((a, b) => a - b)).sort((a, b) => b.length - a.length || a[0] - b[0]);

/** The circle method. @param {number} players @param {number} round */
function roundRobin(players, round) {
  const [first, ...others] = [...Array(players).keys(), ...(players % 2 ? [NOBODY] : [])];
  const circle = [first, ...others.slice(round - 1), ...others.slice(0, round - 1)];
  return inOrder(circle.slice(0, circle.length / 2).map((player, place) => [player, circle[circle.length - 1 - place]]));
}

/** @param {Api.TournamentRecord} record */
function faultInTables({ tournament, players, pairings }) {
  const rounds = pairings.map(({ round }) => round).filter((round, index, all) => round !== all[index - 1]);
  if (rounds.length !== tournament.round || rounds.some((round, index) => round !== index + 1)) {
    return t("The pairings are not those of rounds 1 to {round}.", { round: tournament.round });
  }
  for (const round of rounds) {
    const own = pairings.filter((pairing) => pairing.round === round);
    const tables = own.map((pairing) => pairing.players);
    const seated = tables.flat();
    if (new Set(seated.filter((player) => players[player])).size !== seated.length)
      return t("Round {round} seats somebody twice, or who never joined.", { round });
    const right = tournament.format === "swiss" ? inOrder(tables) : roundRobin(players.length, round);
    if (!same(tables, right) || own.some(({ table }, index) => table !== index + 1)) {
      return t("Round {round}'s seats and tables do not follow the order of joining.", { round });
    }
  }
  return "";
}

/** @param {Api.TournamentRecord} record @param {Api.RecordedPairing} pairing */
function followsFrom({ tournament, players }, { round, table, players: seated, fairness }) {
  const secret = hmac(bytesOf(tournament.fairness.secret), `${round}/${table}`);
  const nonces = seated.map((player) => players[player]?.nonce);
  return same([fairness?.secret, fairness?.commitment, fairness?.nonces], [hex(secret), hex(sha256(secret)), nonces]);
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
  format === FORMAT &&
  ["swiss", "round_robin"].includes(tournament.format) &&
  /^[0-9a-f]{64}$/.test(tournament.fairness.secret) &&
  pairings.every(({ players }) => [1, 2].includes(players.length) && players.every(Number.isInteger));

/**
 * @param {Api.TournamentRecord} record @param {Note | undefined} note What this browser saw and sent.
 * @param {string | undefined} viewer A user's id. @returns {Finding[]}
 */
export function verify(record, note, viewer) {
  if (!isReadable(record)) return [["failed", t("This is not a tournament record that can be checked.")]];
  const sealed = checkSeal(record, note);
  const broken = sealed.filter(([verdict]) => verdict === "failed");
  // Every other check rests on the secret, so a tick would mean nothing.
  if (broken.length) return [...broken, ["failed", t("The secret is not the one that was promised, so the server could have picked the draws of every game.")]];
  const fault = faultInTables(record);
  const games = record.pairings.filter(({ game, fairness }) => game || fairness);
  const wrong = games.find((pairing) => !followsFrom(record, pairing));
  return [
    ...sealed,
    ...checkOwnCode(record, note, viewer),
    finding(!fault, t("The seats and tables of every round follow the order of joining."), fault),
    finding(
      !wrong,
      tn(
        "{count} game checked here: it has the secret and the codes that the tournament gives it.",
        "{count} games checked here: each has the secret and the codes that the tournament gives it.",
        games.length,
      ),
      t("The game of round {round}, table {table} does not have the secret and the codes that the tournament gives it.", { ...wrong }),
    ),
  ];
}
