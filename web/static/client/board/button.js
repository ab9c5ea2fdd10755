import { clearComplaint, complain } from "../lib/messages.js";
import { h } from "./dom.js";

/** The buttons whose action is still running. @type {WeakSet<Element>} */
const busy = new WeakSet();

/**
 * A button that runs its action once at a time. With no action it is off, but stays
 * focusable, so that a keyboard keeps its place between turns.
 * @param {string} style @param {(() => unknown) | false | undefined} action @param {Attributes | null} attributes @param {Child[]} children
 */
export function button(style, action, attributes, ...children) {
  /** @param {MouseEvent & { currentTarget: Element }} event */
  async function onclick({ currentTarget: node }) {
    if (!action || busy.has(node)) return;
    busy.add(node);
    clearComplaint();
    try {
      await action();
    } catch (error) {
      complain(error);
    } finally {
      busy.delete(node);
    }
  }
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => event.repeat && event.key === "Enter" && event.preventDefault();
  return h(`button${style}`, { type: "button", "aria-disabled": !action, onclick, onkeydown, ...attributes }, children);
}
