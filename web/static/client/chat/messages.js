// The box of messages, which follows the newest and knows when that has been in view.

import { setReading } from "../alerts/unread.js";
import { t } from "../lib/language.js";
import { present } from "../lib/present.js";
import { dayAndTime } from "../lib/words.js";
import { isViewer } from "../tournament/names.js";
import { h } from "../ui/h.js";
import { useLayoutEffect, useRef, useState } from "../vendor/hooks.js";
import { PHRASES } from "./phrases.js";

/** @import { Naming } from "../tournament/names.js" */
/** @import { Conversation } from "./conversation.js" */

/** A reader who has scrolled up by more than this is left where they are. */
const NEAR_END_PX = 24;

/** @param {Api.ChatMessage} message @param {Naming} nameOf */
function line({ seq, user, text, phrase, withheld, at }, nameOf) {
  const own = isViewer(user);
  const words = withheld ? h("i.quiet", null, t("A typed message is hidden.")) : h("bdi", null, phrase ? (PHRASES[phrase] ?? phrase) : text);
  return h("li", { key: seq, class: { own }, title: dayAndTime(at) }, h("b", null, h("bdi", null, own ? t("You") : nameOf(user))), " ", words);
}

/** Whether the element is on the screen, in a tab that is shown. @param {{ current: Element | null }} element */
function useInView(element) {
  const [inView, setInView] = useState(false);
  useLayoutEffect(() => {
    const observer = new IntersectionObserver((entries) => setInView(present(entries.at(-1)).isIntersecting && !document.hidden));
    // Observing afresh gives a new reading. The last one may be from before the tab was hidden.
    const look = () => {
      setInView(false);
      observer.disconnect();
      observer.observe(present(element.current));
    };
    look();
    document.addEventListener("visibilitychange", look);
    return () => {
      observer.disconnect();
      document.removeEventListener("visibilitychange", look);
    };
  }, []);
  return inView;
}

/** @param {{ conversation: Conversation, messages: Api.ChatMessage[], nameOf: Naming }} props */
export function Messages({ conversation, messages, nameOf }) {
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  const end = useRef(/** @type {HTMLElement | null} */ (null));
  const newest = messages.at(-1);

  // This is measured before the new lines are drawn. Only the box scrolls, never the page.
  const wasAtEnd = !box.current || box.current.scrollHeight - box.current.scrollTop - box.current.clientHeight < NEAR_END_PX;
  const toEnd = () => present(box.current).scrollTo({ top: present(box.current).scrollHeight });
  useLayoutEffect(() => void (wasAtEnd && toEnd()), [messages]);
  useLayoutEffect(() => void (newest && isViewer(newest.user) && toEnd()), [newest?.seq]);

  const reading = useInView(end);
  useLayoutEffect(() => void (reading && conversation.markSeen()), [reading, messages]);
  useLayoutEffect(() => {
    if (!reading) return;
    setReading(conversation.id);
    return () => setReading(null);
  }, [reading]);

  const lines = messages.map((message) => line(message, nameOf));
  return h(
    "div.messages",
    { ref: box, role: "log", tabindex: 0, "aria-label": t("Messages") },
    lines.length ? h("ol", null, lines) : h("p.quiet", null, t("Nobody has written yet.")),
    h("div.end", { ref: end }),
  );
}
