// The page is a column: the header, the top, the part that scrolls, and the dock. Nothing floats over another part.

import { t } from "../lib/language.js";
import { connected, message } from "../lib/messages.js";
import { present } from "../lib/present.js";
import { createPortal } from "../vendor/preact.js";
import { Button } from "./controls.js";
import { h } from "./h.js";
import { useStore } from "./hooks.js";

/** @param {string} id */
export const part = (id) => present(document.getElementById(id));

/** For what must stay in sight above the page. Keep its height fixed, or the page will move. @param {{ label: string, children: Content }} props */
export const Top = ({ label, children }) => createPortal(h("section", { "aria-label": label }, children), part("top"));

/** For a strip that comes and goes. The dock takes its room from the bottom of the page, so nothing else moves. @param {{ children: Content }} props */
export const Dock = ({ children }) => createPortal(h("div.docked", null, children), part("strips"));

/** The dock's own two lines. */
export function Messages() {
  const [isConnected, said] = [useStore(connected), useStore(message)];
  const dismiss = h(Button, { look: ".small.dismiss", label: t("Dismiss"), action: () => message.set(null) }, "×");
  return [
    h(
      "div",
      { id: "toast", role: "alert" },
      said && h("div.strip", { class: { refused: said.isError } }, h("p.grow", null, said.text), said.isError && dismiss),
    ),
    h("div", { id: "connection", role: "status" }, !isConnected && h("p.strip.refused", null, t("Connection lost. Reconnecting…"))),
  ];
}
