// The page's language, and its sentences. English needs no catalogue, since each message is its own English text.

/** @typedef {Record<string, string | string[]>} Messages By English text. A message with plurals has a list of forms. */
/** @typedef {{ plurals: number[], client: Messages, games: Record<string, Messages> }} Catalogue `plurals` gives the form for each count below 200. */

/** As the server chose it, and wrote it on the page. */
export const language = globalThis.document?.documentElement.lang || "en";

/** If it cannot be had, the page is still of use in English. @type {Catalogue | null} */
const catalogue =
  language === "en"
    ? null
    : await fetch(`/messages/${language}.json`)
        .then((response) => (response.ok ? response.json() : null))
        .catch(() => null);

const PLACE = /\{(\w+)\}/g;

/** Chinese has a space around a name in Latin letters, but none around one in its own. @param {string[]} pieces */
const closeUp = (pieces) => pieces.join("\0").replace(/(?<=\p{sc=Han})( \0|\0 )(?=\p{sc=Han})|\0/gu, "");

/** @param {Messages | undefined} messages */
function translatorOf(messages) {
  const locale = messages ? language : "en";
  /** @param {string} message */
  const find = (message) => (messages && Object.hasOwn(messages, message) ? messages[message] : undefined);
  /** @param {string} text @param {Record<string, unknown>} values */
  const fill = (text, values) => closeUp(rich(text, values).map(String));
  const numbers = new Intl.NumberFormat(locale, { useGrouping: "min2" });

  return {
    /** The language that these words are in. */
    language: locale,

    /** A whole sentence, with each `{place}` filled from `values`. @param {string} message @param {Record<string, unknown>} [values] */
    t: (message, values = {}) => fill(String(find(message) ?? message), values),

    /** The same for a sentence that depends on a count, which fills `{count}`. @param {string} one @param {string} many @param {number} count @param {Record<string, unknown>} [values] */
    tn(one, many, count, values = {}) {
      const size = Math.abs(Math.trunc(count));
      const forms = find(one);
      const form = Array.isArray(forms) && forms[catalogue?.plurals[size < 100 ? size : 100 + (size % 100)] ?? 0];
      return fill(form || (count === 1 ? one : many), { count: numbers.format(count), ...values });
    },

    /** The same for an English text that has two meanings. @param {string} context @param {string} message @param {Record<string, unknown>} [values] */
    tc: (context, message, values = {}) => fill(String(find(`${context}\x04${message}`) ?? message), values),

    /** "Ada, Bo, and Cy", or with "or". @param {(string | number)[]} items @param {"and" | "or"} [word] */
    list: (items, word = "and") => new Intl.ListFormat(locale, { type: word === "or" ? "disjunction" : "conjunction" }).format(items.map(String)),

    /** @param {number} value */
    number: (value, digits = 0) => value.toLocaleString(locale, { useGrouping: "min2", minimumFractionDigits: digits, maximumFractionDigits: digits }),

    /** @param {number} share From 0 to 1. */
    percent: (share, digits = 0) => share.toLocaleString(locale, { style: "percent", minimumFractionDigits: digits, maximumFractionDigits: digits }),
  };
}

export const { t, tn, tc, list, number, percent } = translatorOf(catalogue?.client);

/** A game's own words, which are English if it has no catalogue in the page's language. @param {string} kind */
export const translatorFor = (kind) => translatorOf(catalogue && Object.hasOwn(catalogue.games, kind) ? catalogue.games[kind] : undefined);

/**
 * A translated sentence with elements in its places, as in `rich(t("Read {rules}."), { rules: link })`.
 * @template Part @param {string} sentence @param {Record<string, Part>} parts @returns {(string | Part)[]}
 */
export const rich = (sentence, parts) => sentence.split(PLACE).map((piece, index) => (index % 2 ? (parts[piece] ?? `{${piece}}`) : piece));
