// What a tournament adds to its game's page: its name, the way back, and the way on to the next round.

import { activeGames } from "../alerts/waiting.js";
import { isShort } from "../game/clock.js";
import { get, persist } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { noteOf } from "../lib/tables.js";
import { announce, button, go } from "../lib/ui.js";

/** Long enough to read the result. The next game's clock is already running. */
const RESULT_MS = 4000;

export class InTournament {
  #name = "Tournament";
  #leaving = false;

  /** @param {Api.Game} game @param {() => void} redraw */
  constructor(game, redraw) {
    this.game = game;
    this.path = /** @type {const} */ (`/tournaments/${game.tournament}`);
    persist(() => get(this.path)).then(
      ({ name }) => {
        this.#name = name;
        redraw();
      },
      // The link works without the name.
      () => {},
    );
  }

  link() {
    return h("a", { href: this.path }, this.#name);
  }

  /** For a game that is over. On a short clock, it also takes the player to a next game that they have not opened. */
  onward() {
    const next = activeGames().find(({ id, tournament }) => tournament === this.game.tournament && id !== this.game.id);
    if (!next) return button(".small.primary.next", () => go(this.path), null, "Standings");
    const open = () => go(`/games/${next.id}`);
    const due = () => isShort(next) && !noteOf(next.id) && !document.hidden;
    if (due() && !this.#leaving) {
      this.#leaving = true;
      announce("The next round has started. Taking you to your game.");
      setTimeout(() => {
        this.#leaving = due();
        if (this.#leaving) open();
      }, RESULT_MS);
    }
    return button(".small.primary.next", open, null, "Next round");
  }
}
