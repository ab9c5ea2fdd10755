// A game's "How to play", in a dialog.

import { h } from "../lib/dom.js";
import { recall, remember } from "../lib/storage.js";
import { button, dialog } from "../lib/ui.js";

/** Resolves once it is closed. @param {Api.Rules} rules */
export function howToPlay({ kind, name, summary, how_to_play }) {
  const text = h("div.stack.lesson", { tabindex: 0, role: "group", "aria-label": "The rules" }, summary);
  // The one place where a string becomes markup. The server made it from the game's own file, with raw HTML off.
  if (how_to_play) text.innerHTML = how_to_play;
  const node = dialog(`How to play ${name}`, (close) => h("div.stack", null, text, button(".primary", close, { autofocus: true }, "Got it")));
  return new Promise((closed) => node.addEventListener("close", closed)).then(() => remember("taught", { ...recall("taught"), [kind]: true }));
}

/** Whether this browser has yet to close it. @param {Api.Rules} rules */
export const isNew = (rules) => Boolean(rules.how_to_play) && !recall("taught")?.[rules.kind];
