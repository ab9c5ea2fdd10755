// Keeps a tournament up to date. It polls the tournament alone, which says when its lists have changed.

import { get, nextPage, session } from "../lib/api.js";
import { coalesced } from "../lib/coalesced.js";
import { hear } from "../lib/link.js";

/** As many rows as a projector shows. */
const FIRST_ROWS = 40;
const MORE_ROWS = 100;
// The more players, the more pages ask and the more each answer costs.
const POLL_MS = { least: 3000, perPlayer: 30 };
const LISTS_MS_PER_PLAYER = 100;
/** A withdrawal or a void changes the lists and not the tournament, so they are also read this often. */
const STALE_MS = 60_000;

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

export class Follower {
  /** @type {{ rows: Api.Placing[], more: boolean }} */
  standings = { rows: [], more: false };
  /** One round's, or all of a round robin's. @type {{ rows: Api.Pairing[], more: boolean }} */
  pairings = { rows: [], more: false };
  /** The round to show. */
  round = 0;
  /** The viewer's row, and their pairing in the latest round. @type {{ placing?: Api.Placing, pairing?: Api.Pairing }} */
  own = {};
  #wanted = { standings: FIRST_ROWS, pairings: FIRST_ROWS };
  /** Null follows the latest. @type {number | null} */
  #chosenRound = null;
  #read = { at: 0, stage: "", counts: "" };

  /** @param {Api.Tournament} tournament @param {() => void} redraw @param {(tournament: Api.Tournament) => unknown} onRead Awaited before the lists are read. */
  constructor(tournament, redraw, onRead) {
    this.tournament = tournament;
    this.path = /** @type {const} */ (`/tournaments/${tournament.id}`);
    this.refresh = coalesced(async () => {
      if (document.hidden) return;
      const latest = await get(this.path);
      await onRead(latest);
      await this.take(latest);
      redraw();
    });
  }

  follow() {
    const unlessSettled = () => this.tournament.fairness.secret || this.refresh();
    const pause = () => setTimeout(poll, Math.max(POLL_MS.least, this.tournament.players * POLL_MS.perPlayer));
    const poll = async () => {
      await unlessSettled();
      if (!this.tournament.fairness.secret) pause();
    };
    pause();
    document.addEventListener("visibilitychange", unlessSettled);
    hear({ onOpen: unlessSettled, onNotice: ({ tournament }) => tournament === this.tournament.id && this.refresh() });
  }

  /** Reads the lists too, for somebody who has just changed them or asked for more. */
  reread() {
    this.#read = { at: 0, stage: "", counts: "" };
    return this.refresh();
  }

  /** @param {"standings" | "pairings"} list */
  showMore(list) {
    this.#wanted[list] = (Math.floor(this[list].rows.length / MORE_ROWS) + 1) * MORE_ROWS;
    return this.reread();
  }

  /** @param {number} round */
  showRound(round) {
    this.#chosenRound = round === this.tournament.round ? null : round;
    return this.reread();
  }

  /** The tournament is kept only with its lists, so that a failed read is tried again. @param {Api.Tournament} tournament */
  async take(tournament) {
    const { status, round, you, fairness, players, games_left } = tournament;
    const [before, now] = [this.#read, { at: Date.now(), stage: JSON.stringify([status, round, you, fairness]), counts: `${players} ${games_left}` }];
    const age = now.at - before.at;
    const starting = this.pairings.rows.some(({ game, points }) => !game && !points);
    const moved = (now.counts !== before.counts || starting) && age >= players * LISTS_MS_PER_PLAYER;
    if (now.stage !== before.stage || moved || age >= STALE_MS) {
      await this.#readLists(tournament);
      if (this.#read === before) this.#read = now;
    }
    this.tournament = tournament;
  }

  /** @param {Api.Tournament} tournament */
  async #readLists({ format, round, you }) {
    const shown = this.#chosenRound ?? round;
    const [query, count] = format === "swiss" ? [`round=${shown}&`, this.#wanted.pairings] : ["", Infinity];
    /** @type {[typeof this.standings, typeof this.pairings]} */
    const [standings, pairings] = await Promise.all([
      firstRows(`${this.path}/standings?`, this.#wanted.standings),
      round ? firstRows(`${this.path}/pairings?${query}`, count) : this.pairings,
    ]);
    const me = session.user();
    if (me && you && round) {
      const mine = `player=${me.id}`;
      this.own = {
        placing: standings.rows.find(({ user }) => user.id === me.id) ?? (await get(`${this.path}/standings?${mine}`)).results[0],
        pairing:
          pairings.rows.find((row) => row.round === round && row.players.some(({ id }) => id === me.id)) ??
          (await get(`${this.path}/pairings?round=${round}&${mine}`)).results[0],
      };
    }
    Object.assign(this, { standings, pairings, round: shown });
  }
}
