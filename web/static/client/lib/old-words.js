// TRANSITIONAL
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
/** @param {Api.User} user */
export const playerPath = (user) => `/players/${encodeURIComponent(user.username)}`;

/** @param {number} value */
export function signed(value, digits = 0) {
  const size = Math.abs(value).toFixed(digits);
  return Number(size) ? `${value < 0 ? "−" : "+"}${size}` : size;
}

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds >= 36 * 3600) return plural(Math.round(seconds / 86400), "day");
  if (seconds >= 3600) return plural(Math.round(seconds / 3600), "hour");
  const whole = Math.max(0, Math.ceil(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/**
 * Every name that the client shows comes from here. A bot account's mark is text, so that titles and
 * screen readers have it, and comes first, because a name that is too long loses its end.
 * @param {Api.User} user
 */
export const shownName = (user, name = user.display_name) => (user.is_bot ? `[Bot] ${name}` : name);

/** A name for each seat of a game or an invite. Seats that would share one are numbered. @param {Api.Occupant[]} seats */
export function seatNames(seats) {
  const names = seats.map((s) => (s.user ? shownName(s.user) : s.bot ? `${capital(s.bot)} bot` : "Open seat"));
  /** @param {string} name @param {string[]} among */
  const count = (name, among) => among.filter((other) => other === name).length;
  return names.map((name, index) => (count(name, names) > 1 ? `${name} (${count(name, names.slice(0, index + 1))})` : name));
}

/** Whether a user's shown name leaves their username unsaid. @param {Api.User} user */
export const hidesUsername = ({ username, display_name: name }) => name !== username && !name.endsWith(` (${username})`);

const YOU = "You";
/** @type {Record<string, string>} */
const IRREGULAR = { is: "are", was: "were", has: "have", does: "do", goes: "go" };

const LONGEST_NAME = 24;

/** The end is kept, since it may be all that tells two names apart. @param {string} name */
function shortened(name) {
  const letters = [...name];
  return letters.length > LONGEST_NAME ? `${letters.slice(0, LONGEST_NAME - 8).join("")}…${letters.slice(-4).join("")}` : name;
}

/** The names as one seat reads them: its own is "You", and long ones are cut short. @param {string[]} names @param {number | null | undefined} viewer */
export const seenBy = (names, viewer) => names.map((name, seat) => (seat === viewer ? YOU : name.toLowerCase() === "you" ? `“${name}”` : shortened(name)));
/** "Ada leads" or "You lead". @param {string} name @param {string} verb As it follows a name. @param {string} [yours] As it follows "you", if that is irregular. */
export const does = (name, verb, yours = IRREGULAR[verb] ?? verb.replace(/(?<=ss|sh|ch|x)es$|s$/, "")) => `${name} ${name === YOU ? yours : verb}`;
/** "Ada's" or "Your". @param {string} name */
export const whose = (name) => (name === YOU ? "Your" : `${name}'s`);
/** "Ada" or "you", for the middle of a sentence. @param {string} name */
export const whom = (name) => (name === YOU ? "you" : name);

/** Any action or event, for a game that has no words of its own. @param {Api.Action | Api.Event} item */
export function plainly({ type, seat, visible_to, ...details }) {
  const parts = Object.entries(details).filter(([, value]) => value !== null);
  const text = parts.map(([key, value]) => `${spaced(key)} ${JSON.stringify(value)}`).join(", ");
  return text ? `${spaced(type)}: ${text}` : spaced(type);
}

/** Whether any seats play together. @param {{ side: number }[]} seats */
export const sharesSides = (seats) => new Set(seats.map(({ side }) => side)).size < seats.length;
