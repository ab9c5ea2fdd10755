// Keeps a tournament up to date. It polls the tournament alone, which says when its lists have changed.

import { get, nextPage, persist, session } from "../lib/api.js";
import { coalesced } from "../lib/coalesced.js";
import { hear } from "../lib/link.js";
import { showConnection } from "../lib/messages.js";
import { Store } from "../lib/store.js";
import { isViewer, namingOf } from "./names.js";

/**
 * @typedef {object} View All that the page shows.
 * @property {Api.Tournament} tournament
 * @property {{ rows: Api.Placing[], more: boolean }} standings
 * @property {{ rows: Api.Pairing[], more: boolean }} pairings One round's, or all of a round robin's.
 * @property {number} round The round to show.
 * @property {{ placing?: Api.Placing, pairing?: Api.Pairing }} own The viewer's row, and their pairing in the latest round.
 * @property {import("./names.js").Naming} nameOf
 */

/** As many rows as a projector shows. */
const FIRST_ROWS = 40;
const MORE_ROWS = 100;
// The more players, the more pages ask and the more each answer costs.
const POLL_MS = { least: 3000, perPlayer: 30 };
const LISTS_MS_PER_PLAYER = 100;
/** A withdrawal or a void changes the lists and not the tournament, so they are also read this often. */
const STALE_MS = 60_000;
const NO_ROWS = { rows: [], more: false };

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

/** @extends {Store<View>} */
export class Follower extends Store {
  #wanted = { standings: FIRST_ROWS, pairings: FIRST_ROWS };
  /** Null follows the latest. @type {number | null} */
  #chosenRound = null;
  #read = { at: 0, stage: "", counts: "" };

  /** @param {Api.Tournament} tournament @param {(tournament: Api.Tournament) => unknown} onRead Awaited before the lists are read. */
  constructor(tournament, onRead) {
    super({ tournament, standings: NO_ROWS, pairings: NO_ROWS, round: 0, own: {}, nameOf: namingOf([]) });
    this.path = /** @type {const} */ (`/tournaments/${tournament.id}`);
    const read = async () => {
      if (document.hidden) return;
      const latest = await get(this.path);
      await onRead(latest);
      await this.take(latest);
    };
    this.refresh = coalesced(async () => {
      // A visitor has no socket, so nothing else would tell them that the page is out of date.
      let troubled = false;
      const onTrouble = () => {
        troubled = true;
        showConnection(false);
      };
      await persist(read, onTrouble).finally(() => troubled && showConnection(true));
    });
  }

  follow() {
    const isSettled = () => this.value.tournament.fairness.secret;
    const unlessSettled = () => isSettled() || this.refresh();
    const pause = () => setTimeout(poll, Math.max(POLL_MS.least, this.value.tournament.players * POLL_MS.perPlayer));
    const poll = async () => {
      await unlessSettled();
      if (!isSettled()) pause();
    };
    pause();
    document.addEventListener("visibilitychange", unlessSettled);
    hear({ onOpen: unlessSettled, onNotice: ({ tournament }) => tournament === this.value.tournament.id && this.refresh() });
  }

  /** Reads the lists too, for somebody who has just changed them or asked for more. */
  reread() {
    this.#read = { at: 0, stage: "", counts: "" };
    return this.refresh();
  }

  /** @param {"standings" | "pairings"} list */
  showMore(list) {
    this.#wanted[list] = (Math.floor(this.value[list].rows.length / MORE_ROWS) + 1) * MORE_ROWS;
    return this.reread();
  }

  /** @param {number} round */
  showRound(round) {
    this.#chosenRound = round === this.value.tournament.round ? null : round;
    return this.reread();
  }

  /** The tournament is kept only with its lists, so that a failed read is tried again. @param {Api.Tournament} tournament */
  async take(tournament) {
    const { status, round, you, fairness, players, games_left } = tournament;
    const [before, now] = [this.#read, { at: Date.now(), stage: JSON.stringify([status, round, you, fairness]), counts: `${players} ${games_left}` }];
    const age = now.at - before.at;
    const starting = this.value.pairings.rows.some(({ game, points }) => !game && !points);
    const moved = (now.counts !== before.counts || starting) && age >= players * LISTS_MS_PER_PLAYER;
    const lists = now.stage !== before.stage || moved || age >= STALE_MS ? await this.#readLists(tournament) : null;
    if (lists && this.#read === before) this.#read = now;
    this.set({ ...this.value, ...lists, tournament });
  }

  /** @param {Api.Tournament} tournament @returns {Promise<Omit<View, "tournament">>} */
  async #readLists({ format, round, you, organiser }) {
    const shown = this.#chosenRound ?? round;
    const [query, count] = format === "swiss" ? [`round=${shown}&`, this.#wanted.pairings] : ["", Infinity];
    /** @type {[View["standings"], View["pairings"]]} */
    const [standings, pairings] = await Promise.all([
      firstRows(`${this.path}/standings?`, this.#wanted.standings),
      round ? firstRows(`${this.path}/pairings?${query}`, count) : NO_ROWS,
    ]);
    /** @type {View["own"]} */
    const own = {};
    const mine = `player=${session.user()?.id}`;
    if (you) own.placing = standings.rows.find(({ user }) => isViewer(user)) ?? (await get(`${this.path}/standings?${mine}`)).results[0];
    if (you && round) {
      const listed = pairings.rows.find((row) => row.round === round && row.players.some(isViewer));
      own.pairing = listed ?? (await get(`${this.path}/pairings?round=${round}&${mine}`)).results[0];
    }
    const placed = [...standings.rows, own.placing].flatMap((row) => row?.user ?? []);
    const paired = [...pairings.rows, own.pairing].flatMap((row) => row?.players ?? []);
    return { standings, pairings, round: shown, own, nameOf: namingOf([organiser, ...placed, ...paired]) };
  }
}
