// The chats in which somebody has written since the player last looked.

import { everything, persist } from "../lib/api.js";
import { coalesced } from "../lib/coalesced.js";
import { t } from "../lib/language.js";
import { hear } from "../lib/link.js";
import { Store } from "../lib/store.js";
import { h } from "../ui/h.js";
import { useStore } from "../ui/hooks.js";

export const unreadChats = new Store(/** @type {Api.UnreadChat[]} */ ([]));

/** The id of the chat whose newest message is in view on this page. @type {string | null} */
let reading = null;
/** There was news of that chat, which has not been asked about. */
let skipped = false;
/** Tells the player's other tabs what this one has read. @type {BroadcastChannel | undefined} */
let tabs;

/** @param {{ game?: string | null, tournament?: string | null }} chat */
export const chatId = ({ game, tournament }) => game ?? tournament ?? "";

/** @param {Api.UnreadChat[]} chats @param {string | null} id */
const keepAllBut = (chats, id) => unreadChats.set(chats.filter((chat) => chatId(chat) !== id));
const refresh = coalesced(async () => keepAllBut(await persist(() => everything("/me/chats")), reading));

/** @param {string} id */
export function noteUnread(id) {
  if (id === reading) skipped = true;
  else refresh();
}

/** @param {string} id */
export function forgetUnread(id) {
  keepAllBut(unreadChats.value, id);
  tabs?.postMessage(id);
}

/** What arrives in a chat that is being read is not unread, so it costs no request and never lights the bell. @param {string | null} id */
export function setReading(id) {
  reading = id;
  if (skipped) refresh();
  skipped = false;
}

/** The server sends a notice for each unread chat on connecting, so a player who has none asks nothing. */
export function followUnread() {
  tabs = new BroadcastChannel("parlour.chats");
  tabs.onmessage = ({ data }) => keepAllBut(unreadChats.value, data);
  // They may have been read on another device.
  const check = () => void (unreadChats.value.length && !document.hidden && refresh());
  document.addEventListener("visibilitychange", check);
  hear({ onOpen: check, onNotice() {}, onChat: (notice) => noteUnread(chatId(notice)) });
}

/** Brings this page's chat into view. The focus goes to its messages, since the line would raise a phone's keyboard. */
export function showChat() {
  const messages = document.querySelector("#chat [role=log]");
  if (!(messages instanceof HTMLElement)) return;
  document.querySelector("#chat")?.scrollIntoView({ block: "nearest" });
  messages.scrollTop = messages.scrollHeight;
  messages.focus();
}

/** A tag for the row of a game or a tournament. @param {{ id: string }} props */
export const UnreadMark = ({ id }) => useStore(unreadChats).some((chat) => chatId(chat) === id) && h("span.tag.lit", null, t("New message"));
