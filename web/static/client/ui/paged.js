// A list that the server gives a page at a time.

import { ApiError, get, nextPage } from "../lib/api.js";
import { t } from "../lib/language.js";
import { useLayoutEffect, useState } from "../vendor/hooks.js";
import { Button, LoadFailure } from "./controls.js";
import { h } from "./h.js";

/**
 * @template {string} Path @template [Page=Api.Answer<`GET ${Path}`>]
 * @param {Path} path
 * @param {{ key: (row: Api.ItemOf<Page>) => string, draw: (rows: Api.ItemOf<Page>[], latest: Page) => Content, empty: string }} parts
 */
export function usePagedList(path, { key, draw, empty }) {
  /** @typedef {Page & Api.Page<Api.ItemOf<Page>>} Loaded */
  const nothing = { rows: /** @type {Api.ItemOf<Page>[]} */ ([]), page: /** @type {Loaded | null} */ (null), error: /** @type {Error | null} */ (null) };
  const [{ rows, page, error }, setState] = useState(nothing);

  async function load() {
    try {
      const next = /** @type {Loaded} */ (await (page ? nextPage(page) : get(path)));
      // A tournament's standings may move between pages. A row's latest place is the true one.
      const fresh = new Set(next.results.map(key));
      setState({ rows: [...rows.filter((row) => !fresh.has(key(row))), ...next.results], page: next, error: null });
    } catch (failure) {
      // If the cursor has lapsed, the next try starts from the top.
      const lapsed = failure instanceof ApiError && failure.status === 400;
      setState({ ...(lapsed ? nothing : { rows, page }), error: /** @type {Error} */ (failure) });
    }
  }
  useLayoutEffect(() => void load(), []);

  return h(
    "div.stack",
    null,
    !page && !error && h("p.quiet", null, t("Loading…")),
    page && (rows.length ? draw(rows, page) : h("p.quiet", null, empty)),
    error ? h(LoadFailure, { sentence: t("This list could not be loaded."), error, retry: load }) : page?.next && h(Button, { action: load }, t("Show more")),
  );
}

/**
 * Links that each change one part of the page's query.
 * @param {{ query: Record<string, string>, name: string, label: string, choices: string[][] }} props `choices` are pairs of a value and its text.
 */
export const FilterTabs = ({ query, name, label, choices }) =>
  h(
    "nav.tabs",
    { "aria-label": label },
    choices.map(([value, text]) =>
      h("a", { key: value, href: `?${new URLSearchParams({ ...query, [name]: value })}`, "aria-current": value === query[name] }, text),
    ),
  );
