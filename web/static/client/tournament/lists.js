// The lists on a tournament's page, and how much of each is read.

import { everything, get, nextPage, session } from "../lib/api.js";
import { isViewer, namingOf } from "./names.js";
import { isOver } from "./row.js";

/**
 * @typedef {object} Wants How much the viewer has asked to see.
 * @property {number} standings
 * @property {number} pairings
 * @property {number | null} round Null follows the latest.
 * @property {number} bracketRounds Counted back from the final.
 */

/**
 * @typedef {object} Lists
 * @property {{ rows: Api.Placing[], more: boolean }} standings
 * @property {number} round The round to show.
 * @property {{ rows: Api.Pairing[], more: boolean }} pairings That round's.
 * @property {{ from: number, rows: Api.Pairing[] } | null} chart A crosstable's or a bracket's pairings, from that round on.
 * @property {{ placing?: Api.Placing, pairings: Api.Pairing[] }} own The viewer's row, and their pairing in each round.
 * @property {Api.User[]} removed Those whom the viewer, as the organiser, could let back in.
 * @property {import("./names.js").Naming} nameOf
 */

/** As many rows as a projector shows, and the whole bracket of 64 players. @type {Wants} */
export const FIRST_WANTS = { standings: 40, pairings: 40, round: null, bracketRounds: 6 };
export const MORE_ROWS = 100;
/** A larger crosstable fits no screen. */
const CROSSTABLE_PLAYERS = 20;

/** @template Row @param {string} path @param {number} count */
async function firstRows(path, count) {
  let page = /** @type {Api.Page<Row>} */ (await get(`${path}limit=${Math.min(count, MORE_ROWS)}`));
  const rows = page.results;
  while (page.next && rows.length < count) {
    page = await nextPage(page);
    rows.push(...page.results);
  }
  return { rows, more: Boolean(page.next) };
}

/** @param {string} id A tournament's. @param {string} query @returns {Promise<Api.Pairing[]>} */
export const pairingsOf = (id, query) => everything(`/tournaments/${id}/pairings?${query}`);

/** @param {Api.Tournament} tournament @param {Wants} wants @returns {Promise<Lists["chart"]>} */
async function readChart({ id, format, players, round, rounds }, { bracketRounds }) {
  if (!round || format === "swiss" || (format === "round_robin" && players > CROSSTABLE_PLAYERS)) return null;
  const from = format === "knockout" ? Math.max(1, (rounds ?? 0) - bracketRounds + 1) : 1;
  const queries = from === 1 ? [""] : Array.from({ length: Math.max(0, round - from + 1) }, (_, later) => `round=${from + later}`);
  return { from, rows: (await Promise.all(queries.map((query) => pairingsOf(id, query)))).flat() };
}

/** @param {Api.Tournament} tournament @param {Lists["chart"]} chart @param {number} round @param {number} count @returns {Promise<Lists["pairings"]>} */
async function readRound({ id }, chart, round, count) {
  if (!round) return { rows: [], more: false };
  if (!chart || round < chart.from) return firstRows(`/tournaments/${id}/pairings?round=${round}&`, count);
  const rows = chart.rows.filter((pairing) => pairing.round === round);
  return { rows: rows.slice(0, count), more: rows.length > count };
}

/** @param {Api.Tournament} tournament @param {Lists["chart"]} chart @param {Api.Placing[]} placings @returns {Promise<Lists["own"]>} */
async function readOwn({ id, you, round }, chart, placings) {
  if (!you) return { pairings: [] };
  const mine = `player=${session.user()?.id}`;
  const placing = placings.find(({ user }) => isViewer(user)) ?? (await get(`/tournaments/${id}/standings?${mine}`)).results[0];
  if (!round) return { placing, pairings: [] };
  return { placing, pairings: chart?.from === 1 ? chart.rows.filter(({ players }) => players.some(isViewer)) : await pairingsOf(id, mine) };
}

/** @param {Api.Tournament} tournament @param {Wants} wants @returns {Promise<Lists>} */
export async function readLists(tournament, wants = FIRST_WANTS) {
  const { id, organiser } = tournament;
  const round = wants.round ?? tournament.round;
  /** @type {[Lists["standings"], Lists["chart"], Api.User[]]} */
  const [standings, chart, removed] = await Promise.all([
    firstRows(`/tournaments/${id}/standings?`, wants.standings),
    readChart(tournament, wants),
    isViewer(organiser) && !isOver(tournament) ? everything(`/tournaments/${id}/removed`) : [],
  ]);
  const [pairings, own] = await Promise.all([readRound(tournament, chart, round, wants.pairings), readOwn(tournament, chart, standings.rows)]);
  const placed = [...standings.rows, own.placing].flatMap((row) => row?.user ?? []);
  const paired = [...pairings.rows, ...(chart?.rows ?? []), ...own.pairings].flatMap(({ players }) => players);
  return { standings, round, pairings, chart, own, removed, nameOf: namingOf([organiser, ...placed, ...paired, ...removed]) };
}
