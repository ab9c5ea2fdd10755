// The line to type on, and the fixed phrases.

import { serverNow, session } from "../lib/api.js";
import { t, tn } from "../lib/language.js";
import { present } from "../lib/present.js";
import { dayAndTime } from "../lib/words.js";
import { Button, Reporter } from "../ui/controls.js";
import { h } from "../ui/h.js";
import { useContext, useLayoutEffect, useRef, useState } from "../vendor/hooks.js";
import { PHRASES } from "./phrases.js";

/** @import { Conversation } from "./conversation.js" */

const MAX_LENGTH = 500;
/** The code of a key that an input method has taken. Safari ends the composition first, so it gives no other sign. */
const INPUT_METHOD_KEY = 229;

/** The tab keeps what is typed, since a tournament can take the player to their next game in mid-sentence. @param {string} id */
function draftOf(id) {
  const key = `parlour.draft.${session.user()?.id}.${id}`;
  return {
    read() {
      try {
        return sessionStorage.getItem(key) ?? "";
      } catch {
        return "";
      }
    },
    /** @param {string} text */
    write(text) {
      try {
        if (text) sessionStorage.setItem(key, text);
        else sessionStorage.removeItem(key);
      } catch {
        // Without storage, the text lasts as long as the page.
      }
    },
  };
}

/** The Enter that picks a Chinese word must not send the line. @param {KeyboardEvent} event */
function ignoreComposingEnter(event) {
  if (event.key === "Enter" && (event.isComposing || event.keyCode === INPUT_METHOD_KEY)) event.preventDefault();
}

/**
 * The input is never disabled, which would drop the focus and leave the next keys to the board.
 * It has no `maxlength`, which would silently cut what is pasted.
 * @param {{ conversation: Conversation }} props
 */
function Line({ conversation }) {
  const report = useContext(Reporter);
  const ref = useRef(/** @type {HTMLInputElement | null} */ (null));
  const [sending, setSending] = useState(false);
  const draft = draftOf(conversation.id);
  useLayoutEffect(() => present(ref.current).setRangeText(draft.read(), 0, 0, "end"), []);

  /** @param {SubmitEvent} event */
  async function onSubmit(event) {
    event.preventDefault();
    const input = present(ref.current);
    input.focus({ preventScroll: true });
    const typed = input.value;
    const text = typed.trim();
    if (sending || !text) return;
    const { length } = [...text];
    if (length > MAX_LENGTH) {
      return report(new Error(tn("This message is {count} character too long.", "This message is {count} characters too long.", length - MAX_LENGTH)));
    }
    report(null);
    setSending(true);
    try {
      await conversation.say({ text });
      // What has been typed since then stays.
      if (input.value.startsWith(typed)) input.setRangeText("", 0, typed.length);
      draft.write(input.value);
    } catch (error) {
      report(error);
    } finally {
      setSending(false);
    }
  }

  const onInput = () => draft.write(present(ref.current).value);
  return h(
    "form.row",
    { onSubmit },
    h("input.grow", { ref, "aria-label": t("Your message"), autocomplete: "off", enterkeyhint: "send", dir: "auto", onInput, onKeyDown: ignoreComposingEnter }),
    h("button.small.primary", { "aria-disabled": sending }, t("Send")),
  );
}

/** @param {{ conversation: Conversation, state: Api.ChatState }} props */
export function Composer({ conversation, state: { mode, muted_until } }) {
  const [error, setError] = useState(/** @type {unknown} */ (null));
  const muted = muted_until && Date.parse(muted_until) > serverNow() && t("The staff have muted you until {when}.", { when: dayAndTime(muted_until) });
  const phrases = Object.entries(PHRASES).map(([phrase, words]) =>
    h(Button, { key: phrase, look: ".small", action: () => conversation.say({ phrase }) }, words),
  );
  // A refusal is shown here, and not in the dock, which would take room from the board.
  return h(
    Reporter.Provider,
    { value: setError },
    mode === "on" && h(Line, { conversation }),
    h("p.error", { role: "alert" }, error instanceof Error ? error.message : muted || null),
    h("div.row.phrases.steady", { role: "group", "aria-label": t("Phrases") }, phrases),
  );
}
