// Keeps one game up to date, makes its moves, and paces what is shown so that it can be followed.

import { get, persist, post, request, serverNow, sleep } from "../lib/api.js";
import { move } from "../lib/link.js";
import { announce } from "../lib/messages.js";
import { reload } from "../lib/navigation.js";
import { present } from "../lib/present.js";
import { isShort } from "./clock.js";

/** @import { Story } from "./story.js" */
/** @typedef {Api.Entry & { at: string }} Dated */

// With this many moments waiting, as after a lost connection, the board skips ahead.
const LONGEST_BACKLOG = 80;
// Up to this many moments that a player missed are played out. More are summed up.
const WORTH_PLAYING_OUT = 25;
const JUST_ENDED_MS = 60_000;
// A new position takes no action until it has been in view for this long, so that no tap acts on one that was not seen.
const SETTLE_MS = 400;
const OTHERS_UNDO_MS = 600;

/** @implements {Watcher} */
export class Live {
  /** The index of the moment on the board. */
  shown = -1;
  /** The indexes of the first and last moment that the player missed, until their next move. @type {{ from: number, to: number } | null} */
  missed = null;
  /** While this is set, as under a dialog, nothing is played out. */
  #held = false;
  /** The last entry that the player had seen, until what came after it has been sorted out. @type {number | null} */
  #seenSeq;
  /** The player's last action on this page, and when it was sent. @type {{ action: Api.Action, at: number } | null} */
  lastMove = null;
  #played = false;
  #sending = false;
  #pausing = false;
  #settling = 0;
  /** The last choice that the player was offered. */
  #offered = "";
  #skipping = false;
  #unveiling = false;
  #sorted = false;
  #wasHidden = document.hidden;

  /**
   * `hurryEnding` is for a page that the lobby closes soon after the game ends. `seenSeq` is the last entry that this browser showed.
   * @param {Api.Game} game @param {Story} story @param {() => void} redraw @param {{ hurryEnding: boolean, seenSeq: number }} options
   */
  constructor(game, story, redraw, { hurryEnding, seenSeq }) {
    this.game = game;
    this.story = story;
    this.redraw = () => {
      if (this.actions.length) this.#offered = this.#choice;
      redraw();
    };
    this.hurryEnding = hurryEnding;
    this.id = game.id;
    this.ownSeq = game.seq;
    this.#seenSeq = seenSeq;
    // Entries up to this one are shown at once.
    this.loadedSeq = game.seq;
    document.addEventListener("visibilitychange", () => (this.#wasHidden ||= document.hidden));
  }

  after() {
    return this.story.entries.length - 1;
  }

  finished() {
    return Boolean(this.story.ending);
  }

  /**
   * A restored game may have been played on, to a log as long as this page's but with other entries. The server cannot tell.
   * @param {number} after
   */
  async onResume(after) {
    const own = /** @type {Dated | undefined} */ (this.story.entries[after]);
    if (!own) return;
    /** @type {Api.Page<Dated> | null} */
    const log = await persist(async () => (await request(`/games/${this.id}/log?after=${after - 1}&limit=1`, {})).json()).catch(() => null);
    if (log && Date.parse(log.results[0]?.at) !== Date.parse(own.at)) reload();
  }

  /** @param {Api.Entry[]} entries @param {Api.Game} [game] */
  onNews(entries, game) {
    for (const entry of entries) this.story.add(entry);
    if (game && game.seq >= this.game.seq) this.game = game;
    // Coming back to a hidden tab is like opening the page.
    if (game && this.#wasHidden && !document.hidden) {
      this.#wasHidden = false;
      this.#seenSeq ??= this.story.moments[this.shown]?.seq ?? -1;
      this.loadedSeq = game.seq;
    }
    if (this.story.veiled && !this.#unveiling) this.#unveil();
    this.#playOut();
  }

  async #unveil() {
    this.#unveiling = true;
    const { log } = await persist(() => get(`/games/${this.id}/record`));
    this.story.unveil(log);
    this.shown = this.story.moments.length - 1;
    this.missed = null;
    this.#sortIfOver();
    this.redraw();
  }

  #sortIfOver() {
    if (!this.over || this.#sorted) return;
    this.#sorted = true;
    if (this.story.board.turnOf || this.story.undone.size) this.missed = null;
    this.story.dropUndone();
    this.story.sortByTurn();
    this.shown = this.story.moments.length - 1;
  }

  get caughtUp() {
    const needed = this.story.board.simultaneous ? this.ownSeq : this.game.seq;
    // A move can be answered before its entry comes, and until then the game still offers the old actions.
    return !this.#pausing && !this.#held && this.game.seq >= this.ownSeq && this.story.entries.length > needed;
  }

  get over() {
    return this.caughtUp && this.game.status === "finished" && this.finished() && !this.story.veiled;
  }

  /** The game is over, and the viewer's side has won it alone. */
  get youWon() {
    const { seats, you } = this.game;
    const sides = new Set(seats.filter((seat) => seat.won).map((seat) => seat.side));
    return this.over && seats.length > 1 && sides.size === 1 && Boolean(you && seats[you.seat].won);
  }

  /** A move of the player's is on its way, or its answer is, or that is still being shown. */
  get moving() {
    const unanswered = this.#played && (this.game.seq < this.ownSeq || this.story.entries.length <= this.ownSeq);
    return this.#sending || unanswered || ((this.#pausing || this.#settling > 0) && this.keptTurn);
  }

  /** Nothing since the player's last move has ended their turn. */
  get keptTurn() {
    const { moments, board, viewer } = this.story;
    const since = moments.filter(({ seq, mover }) => seq >= this.ownSeq && (mover === viewer || !board.simultaneous));
    return this.#played && since.every(({ mover, event, undo }) => mover === viewer && !undo && board.keepsTurn(event));
  }

  /** A moment's sentence, unless the board is keeping it for later. @param {number} index */
  told(index) {
    const { moments, board } = this.story;
    const moment = moments[index];
    return moment && (moment.undo || !board.withholds(moment.event, moments[this.shown].state, this.game)) ? moment.text : null;
  }

  /** What the player has to choose between now, as text that can be compared. */
  get #choice() {
    return JSON.stringify([this.game.you?.moves, this.game.you?.legal_actions]);
  }

  get actions() {
    return this.caughtUp && !this.#sending && !this.#settling ? (this.game.you?.legal_actions ?? []) : [];
  }

  /** @param {Api.Action} action */
  play(action) {
    return this.#send(action);
  }

  undo() {
    return this.#send(null);
  }

  /** @param {Api.Action | null} action */
  async #send(action) {
    if (this.#sending) return;
    const body = { ...(action && { action }), move: present(this.game.you).moves };
    this.lastMove = action && { action, at: performance.now() };
    this.#sending = true;
    this.#played = false;
    this.missed = null;
    this.redraw();
    try {
      this.ownSeq = await move(this, body);
      this.#played = true;
    } finally {
      this.#sending = false;
      this.#playOut();
    }
  }

  /** @param {Promise<unknown>} until */
  async hold(until) {
    this.#held = true;
    await until;
    this.#held = false;
    this.#playOut();
  }

  /** Finds what the player missed, and has it played out if it is short and no clock is pressing. @param {number} seenSeq */
  #findMissed(seenSeq) {
    const { game, story } = this;
    const from = 1 + story.moments.findLastIndex(({ seq, mover }) => seq <= Math.max(seenSeq, 0) || mover === story.viewer);
    const to = story.moments.findLastIndex(({ seq }) => seq <= this.loadedSeq);
    const old = game.status === "finished" && serverNow() - Date.parse(game.updated_at) > JUST_ENDED_MS;
    if (!game.you || to < from || old) return;
    this.missed = { from, to };
    if (to - from < WORTH_PLAYING_OUT && !isShort(game) && !story.board.simultaneous) this.loadedSeq = story.moments[from].seq - 1;
  }

  /** For somebody who is out, and would rather not watch the rest. */
  skipAhead() {
    this.#skipping = true;
  }

  async resign() {
    this.onNews([], await post(`/games/${this.id}/resign`));
  }

  #settle() {
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => {
      this.#settling = 0;
      this.redraw();
    }, SETTLE_MS);
  }

  async #playOut() {
    const { moments, board, viewer } = this.story;
    if (this.#seenSeq !== null) {
      if (this.story.entries.length <= this.loadedSeq) return this.redraw();
      this.#findMissed(this.#seenSeq);
      this.#seenSeq = null;
    }
    while (!this.#pausing && this.shown < moments.length - 1) {
      if (this.#held && moments[this.shown + 1].seq > this.loadedSeq) break;
      const { seq, mover, event, undo } = moments[++this.shown];
      const text = this.told(this.shown);
      if (seq <= this.loadedSeq) continue;
      // Where several seats choose at once, another's move does not interrupt a choice that it leaves as it was.
      if (mover === viewer || this.#choice !== this.#offered) this.#settle();
      if (text && (!board.simultaneous || mover === viewer || moments.length - this.shown < 4)) announce(text);
      const waiting = moments.length - 1 - this.shown;
      const skip = this.#skipping || document.hidden || waiting > LONGEST_BACKLOG || (this.hurryEnding && this.story.ending);
      if (skip || (undo && mover === viewer)) continue;
      const pause = undo ? OTHERS_UNDO_MS : board.pause(event, mover === viewer);
      if (!pause) continue;
      this.#pausing = true;
      this.redraw();
      await sleep(pause);
      this.#pausing = false;
    }
    this.#sortIfOver();
    this.redraw();
  }
}
