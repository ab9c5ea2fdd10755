// Modal dialogs. Each is a small page of its own, so no redraw behind it can change it.

import { t } from "../lib/language.js";
import { useState } from "../vendor/hooks.js";
import { render } from "../vendor/preact.js";
import { Button, Reporter } from "./controls.js";
import { h } from "./h.js";

/** @param {{ title: string, children: Content }} props */
function Contents({ title, children }) {
  const [error, setError] = useState(/** @type {unknown} */ (null));
  return [h("h2", null, title), h(Reporter.Provider, { value: setError }, children), error instanceof Error && h("p.error", { role: "alert" }, error.message)];
}

/** Resolves once it is closed. @param {string} title @param {(close: () => void) => Content} content @returns {Promise<void>} */
export function openDialog(title, content) {
  const node = Object.assign(document.createElement("dialog"), { className: "stack steady", ariaLabel: title });
  const close = () => node.close();
  render(h(Contents, { title }, content(close)), node);
  document.body.append(node);
  node.showModal();
  return new Promise((closed) =>
    node.addEventListener("close", () => {
      render(null, node);
      node.remove();
      closed();
    }),
  );
}

/** @param {string} question @param {string} consequence @param {string} yes @param {() => Promise<unknown>} action */
export function confirmThen(question, consequence, yes, action) {
  openDialog(question, (close) => [
    h("p", null, consequence),
    h("div.row", null, h(Button, { action: close }, t("Go back")), h(Button, { look: ".danger", action: () => action().then(close) }, yes)),
  ]);
}
