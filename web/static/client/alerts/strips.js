// One line for each thing that waits, the same in the dock and under the bell.

import { answerRequest } from "../friends/requests.js";
import { Clock, isShort } from "../game/clock.js";
import { session } from "../lib/api.js";
import { t, tc } from "../lib/language.js";
import { go } from "../lib/navigation.js";
import { accept, enter } from "../lib/tables.js";
import { Button } from "../ui/controls.js";
import { h } from "../ui/h.js";
import { gameName } from "./matters.js";
import { showChat } from "./unread.js";
import { isYours, leaveTable } from "./waiting.js";

/** @import { Matter } from "./matters.js" */

/** @param {Api.UnreadChat} chat */
function goToChat({ game, tournament }) {
  const path = game ? `/games/${game}` : `/tournaments/${tournament}`;
  if (path !== location.pathname) return go(`${path}#chat`);
  document.querySelector("dialog")?.close();
  showChat();
}

/** @param {Matter} matter */
function controlsOf({ game, invite, ending, chat, asker }) {
  if (asker) {
    return [
      h(Button, { look: ".small.primary", action: () => answerRequest(asker, true) }, t("Accept")),
      h(Button, { look: ".small.decline", action: () => answerRequest(asker, false) }, t("Decline")),
    ];
  }
  if (chat) return h(Button, { look: ".small", action: () => goToChat(chat) }, tc("go to a chat", "Read"));
  if (invite) {
    return [
      h(Button, { look: ".small.primary", action: async () => enter(await accept(invite)) }, t("Accept")),
      h(Button, { look: ".small.decline", action: () => leaveTable(invite.id) }, t("Decline")),
    ];
  }
  if (game) {
    return [
      isYours(game) && isShort(game) && h(Clock, { game }),
      h(Button, { look: ".small.primary", action: () => go(`/games/${game.id}`) }, isYours(game) ? tc("go to a game", "Play") : tc("go to a game", "Open")),
    ];
  }
  if (ending?.news) {
    const path = `/${ending.news.game ? "games" : "tournaments"}/${ending.id}`;
    return h(Button, { look: ".small", action: () => go(path) }, tc("go to a game", "Open"));
  }
  return ending?.state === "over" && h(Button, { look: ".small", action: () => go(`/games/${ending.id}`) }, t("Result"));
}

/** @param {{ matter: Matter, children?: Content }} props */
export const MatterStrip = ({ matter, children }) =>
  h("div.strip", null, h("div.grow", null, h("p", null, matter.text), matter.terms && h("small", null, matter.terms)), controlsOf(matter), children);

/** A search, or a table that you are waiting at. @param {{ table: Api.Invite }} props */
export function TableStrip({ table }) {
  const text = table.quick ? t("Looking for an opponent…") : table.rematch_of ? t("Waiting for a rematch…") : t("Waiting for players…");
  return h(
    "div.strip",
    null,
    h("a.grow.waiting", { href: `/invites/${table.id}` }, h("b", null, gameName(table)), " ", text),
    h(Button, { look: ".small", action: () => leaveTable(table.id) }, table.host.id === session.user()?.id ? t("Cancel") : t("Leave")),
  );
}
