// A tap on the board acts only on the position that the player saw. Any other is refused in plain sight,
// unless the board lets the last action be repeated unseen, as Pig does its roll.

import { t, tn } from "../lib/language.js";
import { connected } from "../lib/messages.js";
import { ENABLED } from "./keys.js";

/** @import { Live } from "./live.js" */

const MAX_WAITING = 3;
/** Two taps within this time are a double tap, which a phone or a keyboard does not report as one. */
const DOUBLE_TAP_MS = 350;
/** Taps do not wait for a move that takes longer than this. */
const STALL_MS = 2000;
const REMARK_MS = 2500;

/** @param {Element} button */
const wordsOn = (button) => `${button.ariaLabel} ${button.textContent}`;

export class Taps {
  /** Why the last tap was refused, for a moment. @type {string | null} */
  #refusal = null;
  #refusalTimer = 0;
  /** How many repeats of the last move wait for it. */
  #waiting = 0;
  /** The last tap that the board was given: its button, what that said, and the number of the player's next move. */
  #last = { button: /** @type {Element | null} */ (null), words: "", move: 0 };
  #doubleTapTimer = 0;
  /** What the board was last drawn from. @type {Board.Scene | null} */
  #scene = null;

  /** @param {Live} live @param {() => void} redraw */
  constructor(live, redraw) {
    this.live = live;
    this.redraw = redraw;
    connected.subscribe(() => connected.value || this.#dropWaiting());
  }

  get remark() {
    return this.#waiting ? tn("{count} more tap waits for this move.", "{count} more taps wait for this move.", this.#waiting) : this.#refusal;
  }

  /** Call this for each click in the board, before the board's own handlers. @param {MouseEvent} event */
  hear(event) {
    const button = event.target instanceof Element && event.target.closest("button");
    const { live } = this;
    const { you, status } = live.game;
    if (!button || !you || status === "finished") return;
    button.animate({ filter: ["brightness(1.35)", "none"] }, 200);
    const on = button.matches(ENABLED);
    const again = button === this.#last.button;
    const repeatable = again && this.#mayRepeat();
    const double = event.detail > 1 || (again && this.#doubleTapTimer > 0);
    const changed = !again || this.#last.words !== wordsOn(button) || this.#last.move !== you.moves;

    // On the player's turn a board may have its own words for a button that is off.
    if (!on && live.actions.length) return shake(button);
    if (on && !this.#waiting && (!double || !changed || (repeatable && live.keptTurn))) return this.#accept(button, you.moves);
    event.stopPropagation();
    if (repeatable && live.moving && this.#waiting < MAX_WAITING) {
      this.#waiting += 1;
      this.redraw();
    } else if (this.#waiting && !again) {
      // The player has changed their mind, as from Roll to Hold.
      shake(button);
      this.#dropWaiting();
    } else if (on && !this.#waiting && this.#last.move === you.moves) {
      // Nothing was played, and the button now asks for something else, such as a confirmation.
    } else {
      shake(button);
      this.#refuse(on || you.legal_actions.length ? t("Not played: look first, then tap.") : t("Not played: it is not your turn."));
    }
  }

  /** Call this after each drawing. @param {Board.Scene} scene */
  drawn(scene) {
    this.#scene = scene;
    const { live } = this;
    if (!this.#waiting || live.moving) return;
    const action = scene.actions.find((legal) => JSON.stringify(legal) === JSON.stringify(live.lastMove?.action));
    if (!action || !live.keptTurn || !this.#mayRepeat()) return this.#dropWaiting();
    this.#waiting -= 1;
    scene.play(action).catch((error) => this.#refuse(error.message));
  }

  #mayRepeat() {
    const { lastMove, story } = this.live;
    const prompt = lastMove !== null && connected.value && performance.now() - lastMove.at < STALL_MS;
    return prompt && this.#scene !== null && story.board.mayQueue(lastMove.action, this.#scene);
  }

  /** @param {Element} button @param {number} move */
  #accept(button, move) {
    this.#last = { button, words: wordsOn(button), move };
    this.#refusal = null;
    clearTimeout(this.#doubleTapTimer);
    this.#doubleTapTimer = setTimeout(() => (this.#doubleTapTimer = 0), DOUBLE_TAP_MS);
  }

  #dropWaiting() {
    const count = this.#waiting;
    this.#waiting = 0;
    if (count) this.#refuse(tn("Not played: {count} tap came too early.", "Not played: {count} taps came too early.", count));
  }

  /** @param {string} why */
  #refuse(why) {
    this.#refusal = why;
    clearTimeout(this.#refusalTimer);
    this.#refusalTimer = setTimeout(() => {
      this.#refusal = null;
      this.redraw();
    }, REMARK_MS);
    this.redraw();
  }
}

/** @param {Element} node */
function shake(node) {
  const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
  node.animate(still ? { opacity: [0.2, 1] } : { translate: ["0", "-4px", "4px", "-3px", "0"] }, 250);
}
