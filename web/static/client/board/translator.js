import { translatorFor } from "../lib/language.js";
import { nameOf } from "../lib/words.js";

/**
 * A board's words in the page's language. Call it as `translator(import.meta.url)`, which tells it the game.
 * `nameOf` makes one of a scene's `names` ready to show, by translating "You".
 * @param {string} url
 */
export function translator(url) {
  const words = translatorFor(url.match(/\/static\/games\/([^/]+)\//)?.[1] ?? "");
  return { ...words, nameOf: (/** @type {string} */ name) => (words.language === "en" ? name : nameOf(name)) };
}
