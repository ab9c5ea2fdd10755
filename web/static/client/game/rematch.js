// Asking for a rematch, and hearing that somebody else has.

import { persist, session } from "../lib/api.js";
import { coalesced } from "../lib/coalesced.js";
import { h } from "../lib/dom.js";
import { hear } from "../lib/link.js";
import { rematch, rematchOffer } from "../lib/tables.js";
import { button } from "../lib/ui.js";

export class Rematch {
  /** Another player has asked. */
  offered = false;

  /** @param {Api.Game} game @param {() => void} redraw */
  constructor(game, redraw) {
    this.game = game;
    this.redraw = redraw;
    this.me = game.you && !game.tournament ? session.user() : null;
    if (!this.me || !game.seats.some(({ user }) => user && user.id !== this.me?.id)) return;
    // The offer may have come before the game's end was shown, so it is read and not only heard.
    const refresh = coalesced(async () => this.#note(await persist(() => rematchOffer(game))));
    hear({ onOpen: refresh, onNotice: ({ invite }) => invite?.rematch_of === game.id && refresh() });
  }

  /** @param {Api.Invite | undefined} invite */
  #note(invite) {
    this.offered = invite !== undefined && invite.host.id !== this.me?.id;
    this.redraw();
  }

  draw() {
    const label = this.offered ? "Accept the rematch" : "Rematch";
    const { game, me } = this;
    if (game.seats.some(({ user }) => user?.deleted)) return null;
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
