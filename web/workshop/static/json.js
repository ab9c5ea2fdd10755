// JSON for reading: a value stays on one line if it is short, and a field can be marked.

import { h } from "../../static/client/ui/h.js";

const LINE = 40;
const TOKEN = /("(?:[^"\\]|\\.)*":?)/;

/** @param {unknown} value @returns {value is Workshop.Values} */
const isNested = (value) => typeof value === "object" && value !== null;

/** @param {unknown} value @returns {string} */
function inline(value) {
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  if (!isNested(value)) return JSON.stringify(value);
  const fields = Object.entries(value).map(([key, item]) => `${JSON.stringify(key)}: ${inline(item)}`);
  return `{${fields.join(", ")}}`;
}

/** Every second piece is a string, and one that ends in a colon is a key. @param {string} text */
const coloured = (text) => text.split(TOKEN).map((piece, index) => (index % 2 ? h(piece.endsWith(":") ? "span.key" : "span.text", null, piece) : piece));

/** A value on one line. @param {{ value: unknown }} props */
export const InlineJson = ({ value }) => h("code", null, coloured(inline(value)));

/** @param {string} before @param {unknown} value @param {string} after @param {(key: string) => string} [markOf] @returns {Content} */
function lines(before, value, after, markOf) {
  const text = before + inline(value) + after;
  const flat = !isNested(value) || (Array.isArray(value) && !value.some(isNested));
  if (flat || (!markOf && text.length <= LINE)) return h("div.line", null, coloured(text));
  const isList = Array.isArray(value);
  const items = Object.entries(value).map(([key, item], index, all) => {
    const mark = markOf?.(key);
    return h("div.field-of", { class: mark ? { [mark]: true } : {} }, lines(isList ? "" : `${JSON.stringify(key)}: `, item, index < all.length - 1 ? "," : ""));
  });
  return [h("div.line", null, coloured(before), isList ? "[" : "{"), items, h("div.line", null, isList ? "]" : "}", after)];
}

/** @param {{ value: unknown, markOf?(key: string): string }} props `markOf` gives a class for each top-level field, or "". */
export const Json = ({ value, markOf }) => h("div.json", null, lines("", value, "", markOf));

/** A list of events, with those that not everybody sees marked. @param {{ events: Api.Event[] }} props */
export const Events = ({ events }) =>
  h(
    "div.json",
    null,
    events.length
      ? events.map((event) => h("div.line", { class: { secret: "visible_to" in event } }, coloured(inline(event))))
      : h("span.quiet", null, "No events"),
  );
