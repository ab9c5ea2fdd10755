// Keeps one game up to date, makes its moves, and paces what is shown so that it can be followed.

import { post, sleep } from "../lib/api.js";
import { move } from "../lib/link.js";
import { present } from "../lib/present.js";
import { announce } from "../lib/ui.js";

/** @import { Story } from "./story.js" */

// With this many moments waiting, as after a lost connection, the board skips ahead.
const LONGEST_BACKLOG = 80;

/** @implements {Watcher} */
export class Live {
  /** The index of the moment on the board. */
  shown = -1;
  #sending = false;
  #pausing = false;
  #skipping = false;
  #wasHidden = document.hidden;

  /**
   * `hurryEnding` is for a page that the lobby closes soon after the game ends.
   * @param {Api.Game} game @param {Story} story @param {() => void} redraw @param {{ hurryEnding: boolean }} options
   */
  constructor(game, story, redraw, { hurryEnding }) {
    this.game = game;
    this.story = story;
    this.redraw = redraw;
    this.hurryEnding = hurryEnding;
    this.id = game.id;
    this.ownSeq = game.seq;
    // What happened before the page opened is not played out again.
    this.loadedSeq = game.seq;
    document.addEventListener("visibilitychange", () => (this.#wasHidden ||= document.hidden));
  }

  after() {
    return this.story.entries.length - 1;
  }

  finished() {
    return Boolean(this.story.ending);
  }

  /** @param {Api.Entry[]} entries @param {Api.Game} [game] */
  onNews(entries, game) {
    for (const entry of entries) this.story.add(entry);
    if (game && game.seq >= this.game.seq) this.game = game;
    // Nor is what happened while the tab was hidden played out, since your clock may be running.
    if (game && this.#wasHidden && !document.hidden) {
      this.#wasHidden = false;
      this.loadedSeq = game.seq;
    }
    this.#playOut();
  }

  get caughtUp() {
    const needed = this.story.board.simultaneous ? this.ownSeq : this.game.seq;
    // A move can be answered before its entry comes, and until then the game still offers the old actions.
    return !this.#pausing && this.game.seq >= this.ownSeq && this.story.entries.length > needed;
  }

  get over() {
    return this.caughtUp && this.game.status === "finished" && this.finished();
  }

  get actions() {
    return this.caughtUp && !this.#sending ? (this.game.you?.legal_actions ?? []) : [];
  }

  /** @param {Api.Action} action */
  async play(action) {
    if (this.#sending) return;
    const body = { action, move: present(this.game.you).moves };
    this.#sending = true;
    this.redraw();
    try {
      this.ownSeq = await move(this, body);
    } finally {
      this.#sending = false;
      this.#playOut();
    }
  }

  /** For somebody who is out, and would rather not watch the rest. */
  skipAhead() {
    this.#skipping = true;
  }

  async resign() {
    this.onNews([], await post(`/games/${this.id}/resign`));
  }

  async #playOut() {
    const { moments, board, viewer } = this.story;
    while (!this.#pausing && this.shown < moments.length - 1) {
      const { seq, mover, event, text } = moments[++this.shown];
      if (seq <= this.loadedSeq) continue;
      if (!board.simultaneous || mover === viewer || moments.length - this.shown < 4) announce(text);
      const waiting = moments.length - 1 - this.shown;
      const skip = this.#skipping || document.hidden || waiting > LONGEST_BACKLOG || (this.hurryEnding && this.story.ending);
      const pause = skip ? 0 : board.pause(event, mover === viewer);
      if (!pause) continue;
      this.#pausing = true;
      this.redraw();
      await sleep(pause);
      this.#pausing = false;
    }
    this.redraw();
  }
}
