// Keeps one game up to date, makes its moves, and paces what is shown so that it can be followed.

import { get, persist, post, sleep } from "../lib/api.js";
import { present } from "../lib/present.js";
import { coalesced, follow } from "../lib/stream.js";
import { announce, showConnection } from "../lib/ui.js";

/** @import { Story } from "./story.js" */

// With this many moments waiting, as in a tab that was hidden, the board skips ahead.
const LONGEST_BACKLOG = 80;

export class Live {
  /** The index of the moment on the board. */
  shown = -1;
  #sending = false;
  #pausing = false;
  #skipping = false;

  /**
   * `hurryEnding` is for a page that the lobby closes soon after the game ends.
   * @param {Api.Game} game @param {Story} story @param {() => void} redraw @param {{ hurryEnding: boolean }} options
   */
  constructor(game, story, redraw, { hurryEnding }) {
    this.game = game;
    this.story = story;
    this.redraw = redraw;
    this.hurryEnding = hurryEnding;
    this.path = /** @type {const} */ (`/games/${game.id}`);
    this.ownSeq = game.seq;
    // What happened before the page opened is not played out again.
    this.loadedSeq = game.seq;
  }

  connect() {
    return follow({
      path: () => `${this.path}/stream?after=${this.story.entries.length - 1}`,
      finished: () => this.story.ending,
      onOpen: this.refresh,
      onMessages: (/** @type {Api.Entry[]} */ entries) => {
        for (const entry of entries) this.story.add(entry);
        if (present(entries.at(-1)).seq > this.game.seq) this.refresh();
        this.#playOut();
      },
    });
  }

  refresh = coalesced(async () => this.#learn(await persist(() => get(this.path))));

  get caughtUp() {
    const needed = this.story.board.simultaneous ? this.ownSeq : this.game.seq;
    return !this.#pausing && this.story.entries.length > needed;
  }

  get over() {
    return this.caughtUp && this.game.status === "finished" && Boolean(this.story.ending);
  }

  get actions() {
    return this.caughtUp && !this.#sending ? (this.game.you?.legal_actions ?? []) : [];
  }

  /** The move number makes it safe to send again until an answer comes. @param {Api.Action} action */
  async play(action) {
    if (this.#sending) return;
    const body = { action, move: present(this.game.you).moves };
    let troubled = false;
    this.#sending = true;
    this.redraw();
    try {
      const { game, entry } = await persist(
        () => post(`${this.path}/moves`, body),
        () => {
          troubled = true;
          showConnection(false);
        },
      );
      this.ownSeq = entry.seq;
      this.story.add(entry);
      this.#learn(game);
    } catch (error) {
      this.refresh();
      throw error;
    } finally {
      if (troubled) showConnection(true);
      this.#sending = false;
      this.#playOut();
    }
  }

  /** For somebody who is out, and would rather not watch the rest. */
  skipAhead() {
    this.#skipping = true;
  }

  async resign() {
    this.#learn(await post(`${this.path}/resign`));
  }

  /** @param {Api.Game} game */
  #learn(game) {
    if (game.seq >= this.game.seq) this.game = game;
    this.redraw();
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
