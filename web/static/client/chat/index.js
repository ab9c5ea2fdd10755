// The chat of a game or a tournament. `useChat`, in ui/chat-loader.js, loads it for those who can take part.

import { showChat } from "../alerts/unread.js";
import { t, tn } from "../lib/language.js";
import { isViewer } from "../tournament/names.js";
import { Conduct } from "../ui/conduct.js";
import { Button, Folding } from "../ui/controls.js";
import { h } from "../ui/h.js";
import { useStore } from "../ui/hooks.js";
import { useLayoutEffect, useMemo, useState } from "../vendor/hooks.js";
import { Composer } from "./composer.js";
import { Messages } from "./messages.js";

export { Conversation } from "./conversation.js";

/** @import { Naming } from "../tournament/names.js" */
/** @import { Conversation } from "./conversation.js" */

/** It can close while the page is open, as when chat is switched off in another tab. @param {Conversation} conversation */
const isOpen = ({ state }) => state.available && state.mode !== "off";

/** In a quick match, the reader decides whether to see what a stranger types. @param {{ conversation: Conversation, allowed: boolean }} props */
const Consent = ({ conversation, allowed }) =>
  h(
    "div.row.consent.steady",
    null,
    h("small.grow", null, allowed ? t("You see what strangers type in this game.") : t("What strangers type is hidden until you allow it.")),
    h(Button, { look: ".small", action: () => conversation.allowText(!allowed) }, allowed ? t("Hide messages") : t("Show messages")),
  );

/** @param {{ conversation: Conversation, speakers: Api.User[], nameOf: Naming }} props */
function Reporting({ conversation: { subject, id }, speakers, nameOf }) {
  const [opened, setOpened] = useState(false);
  /** @param {Api.User} user */
  const row = (user) => h("li", { key: user.id }, h("span.name", null, nameOf(user)), h(Conduct, { user, [subject]: id, chat: true }));
  const others = speakers.filter((user) => !isViewer(user) && !user.deleted);
  return (
    others.length > 0 &&
    h(Folding, { title: t("Report this chat"), look: ".steady", onOpen: () => setOpened(true) }, h("ul.rows", null, opened && others.map(row)))
  );
}

/** `naming` tells the names of those who have written apart, as the rest of the page does. @param {{ conversation: Conversation, naming(speakers: Api.User[]): Naming }} props */
export function Chat({ conversation, naming }) {
  const messages = useStore(conversation);
  useLayoutEffect(() => void (location.hash === "#chat" && showChat()), []);
  // The page is drawn again for each step of a move. That must not cost a thousand lines each time.
  return useMemo(() => {
    const { state } = conversation;
    const speakers = [...new Map(messages.map(({ user }) => [user.id, user])).values()];
    const nameOf = naming(speakers);
    return (
      isOpen(conversation) &&
      h(
        "section.panel.stack.chat",
        { id: "chat", "aria-label": t("Chat") },
        h("h2", null, t("Chat")),
        h(Messages, { conversation, messages, nameOf }),
        state.strangers && state.mode === "on" && h(Consent, { conversation, allowed: state.allow_text }),
        h(Composer, { conversation, state }),
        h(Reporting, { conversation, speakers, nameOf }),
      )
    );
  }, [conversation, messages]);
}

/** The way to the chat from a game's heading, with the count of what is unread. @param {{ conversation: Conversation }} props */
export function ChatButton({ conversation }) {
  useStore(conversation);
  const { unread } = conversation;
  const label = unread ? tn("Chat: {count} unread message", "Chat: {count} unread messages", unread) : t("Go to the chat");
  return (
    isOpen(conversation) &&
    h(
      Button,
      { look: ".icon.to-chat", label, action: showChat },
      h("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: "M4 5h16v11h-9l-4 4v-4H4z" })),
      unread > 0 && h("b", null, unread),
    )
  );
}
