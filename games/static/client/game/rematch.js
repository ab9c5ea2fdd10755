// Asking for a rematch, and hearing that somebody else has.

import { session } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { follow } from "../lib/stream.js";
import { rematch } from "../lib/tables.js";
import { button } from "../lib/ui.js";

export class Rematch {
  /** A sentence, while another player's offer stands. */
  offer = null;

  constructor(game, redraw) {
    Object.assign(this, { game, redraw, me: game.you && session.user() });
    if (!this.me || !game.seats.some(({ user }) => user && user.id !== this.me.id)) return;
    follow({
      path: () => "/me/stream",
      // The stream opens with what is pending, and says nothing of what ended meanwhile.
      onOpen: () => this.#note(null),
      onMessages: (messages) => messages.forEach(({ invite }) => invite?.rematch_of === game.id && this.#note(invite)),
    });
  }

  #note(invite) {
    const standing = invite?.status === "pending" && invite.host.id !== this.me.id;
    this.offer = standing ? `${invite.host.display_name} wants a rematch.` : null;
    this.redraw();
  }

  draw() {
    const label = this.offer ? "Accept the rematch" : "Rematch";
    return this.me && h("div.row", null, button(".primary", () => rematch(this.game, this.me), null, label));
  }
}
