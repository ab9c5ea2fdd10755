// Asking for a rematch, and hearing that somebody else has.

import { session } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { follow } from "../lib/stream.js";
import { rematch } from "../lib/tables.js";
import { button } from "../lib/ui.js";

export class Rematch {
  /** A sentence, while another player's offer stands. @type {string | null} */
  offer = null;

  /** @param {Api.Game} game @param {() => void} redraw */
  constructor(game, redraw) {
    this.game = game;
    this.redraw = redraw;
    this.me = game.you && session.user();
    if (!this.me || !game.seats.some(({ user }) => user && user.id !== this.me?.id)) return;
    follow({
      path: () => "/me/stream",
      // A new stream repeats pending invites but does not report ended ones, so forget the offer first.
      onOpen: () => this.#note(null),
      onMessages: (/** @type {Api.News[]} */ messages) => {
        for (const { invite } of messages) if (invite?.rematch_of === game.id) this.#note(invite);
      },
    });
  }

  /** @param {Api.Invite | null} invite */
  #note(invite) {
    const standing = invite?.status === "pending" && invite.host.id !== this.me?.id;
    this.offer = standing ? `${invite.host.display_name} wants a rematch.` : null;
    this.redraw();
  }

  draw() {
    const label = this.offer ? "Accept the rematch" : "Rematch";
    const { game, me } = this;
    return (
      me &&
      h(
        "div.row",
        null,
        button(".primary", () => rematch(game, me), null, label),
      )
    );
  }
}
