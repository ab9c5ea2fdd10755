// Keeps a tournament up to date, by reading it again whenever the server says that it has changed.

import { get, persist } from "../lib/api.js";
import { coalesced } from "../lib/coalesced.js";
import { follow, hear } from "../lib/link.js";
import { showConnection } from "../lib/messages.js";
import { Store } from "../lib/store.js";
import { FIRST_WANTS, MORE_ROWS, readLists } from "./lists.js";

/** @import { Lists, Wants } from "./lists.js" */
/** @typedef {Lists & { tournament: Api.Tournament }} View All that the page shows. */

// The more players, the more pages ask and the more each answer costs.
const POLL_MS = { least: 3000, perPlayer: 30 };
const LISTS_MS_PER_PLAYER = 100;

/** When any of this changes, the lists are read at once. @param {Api.Tournament} tournament */
const stageOf = ({ status, round, paused_until, you, fairness }) => JSON.stringify([status, round, paused_until, you, fairness]);

/** @extends {Store<View>} */
export class Follower extends Store {
  #wants = FIRST_WANTS;
  /** When the lists may next be read for news that is only other people's. */
  #listsDue = Date.now();
  #timer = 0;

  /** @param {View} view @param {(tournament: Api.Tournament) => unknown} onRead Awaited before the lists are read. */
  constructor(view, onRead) {
    super(view);
    this.path = /** @type {const} */ (`/tournaments/${view.tournament.id}`);
    const read = async () => {
      const latest = await get(this.path);
      await onRead(latest);
      await this.#take(latest);
    };
    this.refresh = coalesced(async () => {
      let troubled = false;
      const onTrouble = () => {
        troubled = true;
        showConnection(false);
      };
      await persist(read, onTrouble).finally(() => troubled && showConnection(true));
    });
  }

  /** It goes on after the end, since a void or a ban can still change the standings. */
  follow() {
    const { id } = this.value.tournament;
    const pollMs = () => Math.max(POLL_MS.least, this.value.tournament.players * POLL_MS.perPlayer);
    follow({ subject: "tournament", id, onChange: this.refresh, pollMs });
    // The server paces its news of a tournament, but not a player's own notices.
    hear({ onOpen() {}, onNotice: ({ tournament }) => tournament === id && !document.hidden && this.reread() });
  }

  /** Reads the lists at once, for somebody who has just changed them or wants others. @param {Partial<Wants>} [wants] */
  reread(wants) {
    this.#wants = { ...this.#wants, ...wants };
    this.#listsDue = 0;
    return this.refresh();
  }

  /** @param {"standings" | "pairings"} list */
  showMore(list) {
    return this.reread({ [list]: (Math.floor(this.value[list].rows.length / MORE_ROWS) + 1) * MORE_ROWS });
  }

  /** @param {number} round */
  showRound(round) {
    return this.reread({ round: round === this.value.tournament.round ? null : round });
  }

  /** The tournament is kept only with its lists, so that a failed read is tried again. @param {Api.Tournament} tournament */
  async #take(tournament) {
    clearTimeout(this.#timer);
    const wait = this.#listsDue - Date.now();
    if (wait > 0 && stageOf(tournament) === stageOf(this.value.tournament)) {
      this.#timer = setTimeout(() => this.reread(), wait);
      return this.set({ ...this.value, tournament });
    }
    const wants = this.#wants;
    const lists = await readLists(tournament, wants);
    // A `reread` that came meanwhile must not be put off.
    if (wants === this.#wants) this.#listsDue = Date.now() + tournament.players * LISTS_MS_PER_PLAYER;
    this.set({ ...lists, tournament });
  }
}
