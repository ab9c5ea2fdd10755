// Names, places, times and numbers, as the page's language writes them.

import { language, number, t, tc } from "./language.js";

/** Stands for the viewer in a list of names by seat, in every language. Show it through `nameOf`. */
export const YOU = "You";
const LONGEST_NAME = 24;

/** @param {string} name */
export const isYou = (name) => name === YOU;
/** @param {string} name */
export const nameOf = (name) => (isYou(name) ? t("You") : name);

/**
 * Every name that the client shows comes from here. A bot account's mark is text, so that titles and
 * screen readers have it, and comes first, because a name that is too long loses its end.
 * @param {Api.User} user
 */
export function shownName(user, name = user.display_name) {
  if (user.deleted) return t("Deleted player");
  return user.is_bot ? t("[Bot] {name}", { name }) : name;
}

/** @param {string} level */
export const botName = (level) => ({ easy: t("Easy bot"), expert: t("Expert bot") })[level] ?? t("{level} bot", { level });

/** The same for names that a reader would take for one. @param {string} name */
export const looksOf = (name) =>
  name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s\p{Default_Ignorable_Code_Point}\u2800]/gu, "");

/** Numbers the names that would look alike. @param {string[]} names */
export function toldApart(names) {
  const looks = names.map((name) => looksOf(shortened(name)));
  /** @param {number} index @param {string[]} among */
  const count = (index, among) => among.filter((look) => look === looks[index]).length;
  return names.map((name, index) => (count(index, looks) > 1 ? `${name} (${count(index, looks.slice(0, index + 1))})` : name));
}

/** A different name for each seat of a game or an invite. @param {Api.Occupant[]} seats */
export const seatNames = (seats) => toldApart(seats.map(({ user, bot }) => (user ? shownName(user) : bot ? botName(bot) : t("Open seat"))));

/** The end is kept, since it may be all that tells two names apart. @param {string} name */
function shortened(name) {
  const letters = [...name];
  return letters.length > LONGEST_NAME ? `${letters.slice(0, LONGEST_NAME - 8).join("")}…${letters.slice(-4).join("")}` : name;
}

/** The names as one seat reads them: its own is "You", and long ones are cut short. @param {string[]} names @param {number | null | undefined} viewer */
export function seenBy(names, viewer) {
  const reserved = [YOU, t("You")].map((word) => word.toLowerCase());
  return names.map((name, seat) => (seat === viewer ? YOU : reserved.includes(name.toLowerCase()) ? `“${name}”` : shortened(name)));
}

/** Whether a user's shown name leaves their username unsaid. @param {Api.User} user */
export const hidesUsername = ({ username, display_name: name }) => name !== username && !name.endsWith(` (${username})`);
/** @param {Api.User} user */
export const playerPath = (user) => `/players/${encodeURIComponent(user.username)}`;

/** A place in a result, such as "2nd". @param {number} rank */
export function ordinal(rank) {
  /** @type {Record<string, string>} */
  const forms = { one: tc("place", "{rank}st", { rank }), two: tc("place", "{rank}nd", { rank }), few: tc("place", "{rank}rd", { rank }) };
  return forms[new Intl.PluralRules(language, { type: "ordinal" }).select(rank)] ?? tc("place", "{rank}th", { rank });
}

/** "+3" or "−3", with a real minus sign. @param {number} value */
export function signed(value, digits = 0) {
  const size = number(Math.abs(value), digits);
  return Number(Math.abs(value).toFixed(digits)) ? `${value < 0 ? "−" : "+"}${size}` : size;
}

/** A length of time in its largest fitting unit, such as "10 minutes". @param {number} seconds */
export function duration(seconds) {
  /** @param {number} count @param {string} unit */
  const counted = (count, unit) => Math.round(count).toLocaleString(language, { style: "unit", unit, unitDisplay: "long" });
  if (seconds >= 36 * 3600 || seconds === 86400) return counted(seconds / 86400, "day");
  if (seconds >= 3600 && (seconds % 3600 === 0 || seconds > 3 * 3600)) return counted(seconds / 3600, "hour");
  return seconds >= 60 && (seconds % 60 === 0 || seconds > 300) ? counted(seconds / 60, "minute") : counted(seconds, "second");
}

/** What a running clock shows: "1:05" in its last hour. @param {number} seconds */
export function countdown(seconds) {
  if (seconds >= 3600) return duration(3600 * Math.round(seconds / 3600));
  const whole = Math.max(0, Math.ceil(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** @param {string} when */
export const day = (when) => new Date(when).toLocaleDateString(language, { dateStyle: "medium" });
/** @param {string} when */
export const dayAndTime = (when) => new Date(when).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });

/** Whole sentences, one after another. Chinese and Japanese put no space after a full stop. @param {(string | false | null | undefined)[]} parts */
export const sentences = (...parts) =>
  parts
    .filter(Boolean)
    .join(" ")
    .replace(/(?<=[。！？]) /g, "");

/** Whether any seats play together. @param {{ side: number }[]} seats */
export const sharesSides = (seats) => new Set(seats.map(({ side }) => side)).size < seats.length;
