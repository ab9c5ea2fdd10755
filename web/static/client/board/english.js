// English grammar, for boards that have no catalogue.

import { YOU } from "../lib/words.js";

/** @type {Record<string, string>} */
const IRREGULAR = { is: "are", was: "were", has: "have", does: "do", goes: "go" };

/** @param {string} text */
export const capital = (text) => text[0].toUpperCase() + text.slice(1);
/** @param {unknown} name */
export const spaced = (name) => String(name).replaceAll("_", " ");
/** @param {number} count @param {string} noun */
export const plural = (count, noun, many = `${noun}s`) => `${count} ${count === 1 ? noun : many}`;
/** @param {(string | number)[]} items */
export const listed = (items) => new Intl.ListFormat("en").format(items.map(String));
/** @param {number} rank */
export const ordinal = (rank) => `${rank}${(Math.floor(rank / 10) % 10 !== 1 && ["st", "nd", "rd"][(rank % 10) - 1]) || "th"}`;
/** "Ada leads" or "You lead". @param {string} name @param {string} verb As it follows a name. @param {string} [yours] As it follows "you", if that is irregular. */
export const does = (name, verb, yours = IRREGULAR[verb] ?? verb.replace(/(?<=ss|sh|ch|x)es$|s$/, "")) => `${name} ${name === YOU ? yours : verb}`;
/** "Ada's" or "Your". @param {string} name */
export const whose = (name) => (name === YOU ? "Your" : `${name}'s`);
/** "Ada" or "you", for the middle of a sentence. @param {string} name */
export const whom = (name) => (name === YOU ? "you" : name);
