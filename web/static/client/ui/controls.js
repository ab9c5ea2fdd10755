// The controls that every page uses.

import { t } from "../lib/language.js";
import { clearComplaint, complain } from "../lib/messages.js";
import { useContext, useRef, useState } from "../vendor/hooks.js";
import { createContext } from "../vendor/preact.js";
import { h } from "./h.js";

/** Where a button's error goes: to the dock, unless a dialog is in front of that. Null clears it. */
export const Reporter = createContext((/** @type {unknown} */ error) => (error ? complain(error) : clearComplaint()));

/**
 * A button that runs its action once at a time, ignores the second half of a double click, and reports a failure.
 * With no action it is off, but stays focusable, so that a keyboard keeps its place.
 * @param {{ action: (() => unknown) | false | null | undefined, look?: string, children: Content, label?: string, autofocus?: boolean }} props
 * `look` is its classes, as in ".small.primary". `label` names a button that has only a symbol.
 */
export function Button({ action, look = "", children, label, autofocus }) {
  const report = useContext(Reporter);
  const busy = useRef(false);
  /** @param {MouseEvent} event */
  async function onClick(event) {
    if (!action || event.detail > 1 || busy.current) return;
    busy.current = true;
    report(null);
    try {
      await action();
    } catch (error) {
      report(error);
    } finally {
      busy.current = false;
    }
  }
  /** @param {KeyboardEvent} event */
  const onKeyDown = (event) => event.repeat && event.key === "Enter" && event.preventDefault();
  return h(`button${look}`, { type: "button", "aria-disabled": !action, "aria-label": label, autofocus, onClick, onKeyDown }, children);
}

/** @param {{ title: string, children: Content }} props */
export const Panel = ({ title, children }) => h("section.panel.stack", { "aria-label": title }, h("h2", null, title), children);

/** A panel that the player can open and shut. `open` is only how it starts. @param {{ title: string, open?: boolean, look?: string, onOpen?(): void, children: Content }} props */
export function Folding({ title, open = false, look = ".panel", onOpen, children }) {
  const [isOpen, setOpen] = useState(open);
  /** @param {{ currentTarget: HTMLDetailsElement }} event */
  function onToggle({ currentTarget }) {
    setOpen(currentTarget.open);
    if (currentTarget.open) onOpen?.();
  }
  return h(`details${look}`, { open: isOpen, onToggle }, h("summary", null, title), children);
}

/** @param {{ sentence: string, error: Error, retry: () => unknown }} props `sentence` says what could not be loaded. */
export const LoadFailure = ({ sentence, error, retry }) =>
  h("div.row", null, h("p.error.grow", { role: "alert" }, sentence, " ", error.message), h(Button, { look: ".small", action: retry }, t("Try again")));
