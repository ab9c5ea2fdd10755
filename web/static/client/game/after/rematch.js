// Asking for a rematch, and hearing that somebody else has.

import { t } from "../../lib/language.js";
import { rematch, rematchOffer } from "../../lib/tables.js";
import { Button } from "../../ui/controls.js";
import { h } from "../../ui/h.js";
import { useLoad, useNotices } from "../../ui/hooks.js";

/** @param {{ game: Api.Game, me: Api.User }} props */
export function Rematch({ game, me }) {
  const withPeople = game.seats.some(({ user }) => user && user.id !== me.id);
  // The offer may have come before the game's end was shown, so it is read and not only heard.
  const { data: offer, reload } = useLoad(async () => (withPeople ? rematchOffer(game) : undefined));
  useNotices({ onOpen: reload, onNotice: ({ invite }) => invite?.rematch_of === game.id && reload() });
  const offered = offer && offer.host.id !== me.id;
  return h("div.row", null, h(Button, { look: ".primary", action: () => rematch(game, me) }, offered ? t("Accept the rematch") : t("Rematch")));
}
