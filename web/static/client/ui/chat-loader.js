// Fetches the chat's script, but only for somebody who can take part in it.

import { get, persist, session } from "../lib/api.js";
import { complain } from "../lib/messages.js";
import { reloadForScript } from "../lib/navigation.js";
import { site } from "../lib/site.js";
import { useLayoutEffect, useState } from "../vendor/hooks.js";

/** @param {ChatPlace} place @param {AbortSignal} signal */
async function openChat(place, signal) {
  const state = await persist(() => get(`/${place.subject}s/${place.id}/chat/state`));
  if (!state.available || state.mode === "off") return null;
  const module = await import("../chat/index.js").catch(reloadForScript);
  if (!module) return null;
  const conversation = new module.Conversation(place, state, signal);
  await conversation.open();
  return { Panel: module.Chat, Button: module.ChatButton, conversation };
}

/**
 * The chat's components and their conversation, or null while there is none.
 * @param {ChatPlace} place @param {boolean} takesPart The viewer belongs here, and has somebody to talk to.
 */
export function useChat(place, takesPart) {
  const [chat, setChat] = useState(/** @type {Awaited<ReturnType<typeof openChat>>} */ (null));
  useLayoutEffect(() => {
    if (!takesPart || !session.user() || site.chat === "off") return;
    const life = new AbortController();
    openChat(place, life.signal).then((opened) => life.signal.aborted || setChat(opened), complain);
    return () => {
      life.abort();
      setChat(null);
    };
  }, [takesPart]);
  return chat;
}
