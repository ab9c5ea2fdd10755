// What the panels for tokens and webhooks share.

import { ApiError, everything } from "../lib/api.js";
import { h, show } from "../lib/dom.js";
import { loadFailure } from "../lib/paged.js";
import { button, copyFrom, field } from "../lib/ui.js";

/** @param {string} time */
export const moment = (time) => new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** For a delete: what another tab or the staff removed first is gone all the same. @param {unknown} error */
export function unlessGone(error) {
  if (!(error instanceof ApiError) || error.status !== 404) throw error;
}

/**
 * All that `path` lists. `load` reads it again, and `draw` shows it again.
 * @template {string} Path @param {Path} path @param {string} what @param {string} empty
 * @param {(item: Api.ItemOf<Api.Answer<`GET ${Path}`>>) => Child} row
 */
export function ownList(path, what, empty, row) {
  const node = h("div", null, h("p.quiet", null, "Loading…"));
  /** @type {Api.ItemOf<Api.Answer<`GET ${Path}`>>[]} */
  let items = [];
  let latest = 0;
  const draw = () => show(node, items.length ? h("ul.owned", null, items.map(row)) : h("p", null, empty));
  async function load() {
    const mine = ++latest;
    try {
      const found = await everything(path);
      if (mine !== latest) return;
      items = found;
      draw();
    } catch (error) {
      if (mine === latest) show(node, loadFailure(what, error, load));
    }
  }
  load();
  return { node, load, draw };
}

/** Stands in for a form while it shows the secret that the form made, so that a second one cannot push the first away. @param {HTMLFormElement} maker @param {string} label @param {string} secret */
export function showOnce(maker, label, secret) {
  const input = h("input", { readonly: true, value: secret, autocomplete: "off", spellcheck: "false" });
  function done() {
    maker.reset();
    box.replaceWith(maker);
    maker.querySelector("input")?.focus();
  }
  const copy = button(".primary", () => copyFrom(input, "It"), null, "Copy");
  const box = h(
    "div.stack.once",
    null,
    field(label, input, "Copy it now, and keep it as you would a password. It will not be shown again."),
    h("div.row", null, copy, button("", done, null, "Done")),
  );
  maker.replaceWith(box);
  input.focus();
  input.select();
}
