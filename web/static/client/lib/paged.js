// A list that the server gives a page at a time.

import { ApiError, get, nextPage } from "./api.js";
import { h, show } from "./dom.js";
import { button } from "./ui.js";

/** @param {string} what @param {unknown} error @param {() => unknown} retry */
export function loadFailure(what, error, retry) {
  const sentence = `${what} could not be loaded. ${/** @type {Error} */ (error).message}`;
  return h("div.row", null, h("p.error.grow", { role: "alert" }, sentence), button(".small", retry, null, "Try again"));
}

/**
 * An element that loads and redraws itself, so give it to `show` only once.
 * @template {string} Path @template [Page=Api.Answer<`GET ${Path}`>]
 * @param {Path} path
 * @param {{ key: (row: Api.ItemOf<Page>) => string, draw: (rows: Api.ItemOf<Page>[], latest: Page) => Child, empty: string }} parts
 */
export function pagedList(path, { key, draw, empty }) {
  const node = h("div.stack", null, h("p.quiet", null, "Loading…"));
  /** @type {Map<string, Api.ItemOf<Page>>} */
  const rows = new Map();
  /** @type {(Page & Api.Page<Api.ItemOf<Page>>) | null} */
  let page = null;

  async function load() {
    let failure;
    try {
      page = /** @type {Page & Api.Page<Api.ItemOf<Page>>} */ (await (page ? nextPage(page) : get(path)));
      for (const row of page.results) {
        // A tournament's standings may move between pages. A row's latest place is the true one.
        rows.delete(key(row));
        rows.set(key(row), row);
      }
    } catch (error) {
      failure = loadFailure("This list", error, load);
      // The cursor has lapsed, so the next try starts from the top.
      if (error instanceof ApiError && error.status === 400) {
        page = null;
        rows.clear();
      }
    }
    show(
      node,
      page && (rows.size ? draw([...rows.values()], page) : h("p.quiet", null, empty)),
      failure ?? (page?.next && button("", load, null, "Show more")),
    );
  }

  load();
  return node;
}

/**
 * Links that each change one part of the page's query.
 * @param {Record<string, string>} chosen @param {string} key @param {string} label @param {string[][]} choices Pairs of a value and its text.
 */
export function filterTabs(chosen, key, label, choices) {
  return h(
    "nav.tabs",
    { "aria-label": label },
    choices.map(([value, text]) => h("a", { href: `?${new URLSearchParams({ ...chosen, [key]: value })}`, "aria-current": value === chosen[key] }, text)),
  );
}
