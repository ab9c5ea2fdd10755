// Every tap on the board is answered: it is played, or waits for the move before it, or is refused in plain sight.

import { ENABLED } from "./keys.js";

/** @import { Live } from "./live.js" */

const MOST_WAITING = 8;
const BURST_MS = 350;
const REMARK_MS = 2500;
const TOO_LATE = "Not played: that tap came too late.";

export class Taps {
  /** Why the last tap was refused, for a moment. @type {string | null} */
  #refusal = null;
  #timer = 0;
  /** @type {HTMLElement[]} */
  #waiting = [];
  #pressing = false;
  /** The tap before this one, and the number of the player's next move as it was made. */
  #last = { node: /** @type {Element | null} */ (null), move: 0, refusedAt: -Infinity };

  /** @param {Live} live @param {() => void} redraw */
  constructor(live, redraw) {
    this.live = live;
    this.redraw = redraw;
    addEventListener("click", (event) => this.#hear(event), { capture: true });
  }

  get remark() {
    const count = this.#waiting.length;
    return count ? `${count} more ${count > 1 ? "taps wait" : "tap waits"} for this move.` : this.#refusal;
  }

  /** @param {MouseEvent} event */
  #hear(event) {
    const node = event.target instanceof Element && event.target.closest("#board button");
    const { you, status } = this.live.game;
    if (!(node instanceof HTMLElement) || this.#pressing || !you || status === "finished") return;
    const on = node.matches(ENABLED);
    node.animate({ filter: ["brightness(1.35)", "none"] }, 200);
    const last = this.#last;
    const burst = last.node === node && (event.detail > 1 || event.timeStamp - last.refusedAt < BURST_MS);
    this.#last = { node, move: burst ? last.move : you.moves, refusedAt: -Infinity };
    // On the player's turn a board may have its own words for a button that is off.
    if (!on && this.live.actions.length) return shake(node);
    if (this.#waiting.length || (!on && this.live.moving)) {
      if (this.#waiting.length < MOST_WAITING) this.#waiting.push(node);
      else shake(node);
      this.redraw();
    } else if (!on || (burst && last.move !== you.moves && !this.live.keptTurn)) {
      this.#last.refusedAt = event.timeStamp;
      this.#refuse(node, on || you.legal_actions.length ? TOO_LATE : "Not played: it is not your turn.");
    } else {
      this.#refusal = null;
      if (event.detail < 2) return;
      // A button ignores the second half of a double click, but here it is a tap like any other.
      this.#press(node);
    }
    event.stopPropagation();
  }

  /** @param {HTMLElement} node */
  #press(node) {
    this.#pressing = true;
    node.click();
    this.#pressing = false;
  }

  /** Call this after each drawing. The timer lets the button finish its last press. */
  resume() {
    if (this.#waiting.length) setTimeout(() => this.#next());
  }

  #next() {
    const node = !this.live.moving && this.#waiting.shift();
    if (!node) return;
    if (this.live.keptTurn && node.isConnected && node.matches(ENABLED)) {
      this.#press(node);
      return this.redraw();
    }
    const count = 1 + this.#waiting.splice(0).length;
    this.#refuse(node, count > 1 ? `Not played: ${count} taps came too late.` : TOO_LATE);
  }

  /** @param {HTMLElement} node @param {string} why */
  #refuse(node, why) {
    shake(node);
    this.#refusal = why;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#refusal = null;
      this.redraw();
    }, REMARK_MS);
    this.redraw();
  }
}

/** @param {HTMLElement} node */
function shake(node) {
  const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
  node.animate(still ? { opacity: [0.2, 1] } : { translate: ["0", "-4px", "4px", "-3px", "0"] }, 250);
}
