// localStorage where it is allowed. In a frame it may not be, and then values last only as long as the page.

const memory = new Map();

/** @template {keyof Stored} Key @param {Key} key @returns {Stored[Key] | null} */
export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(`parlour.${key}`) ?? "null") ?? memory.get(key) ?? null;
  } catch {
    return memory.get(key) ?? null;
  }
}

/** @template {keyof Stored} Key @param {Key} key @param {Stored[Key] | null} value */
export function remember(key, value) {
  try {
    localStorage.setItem(`parlour.${key}`, JSON.stringify(value));
    memory.delete(key);
  } catch {
    memory.set(key, value);
  }
}

/** The server draws a page before it knows who is signed in, so this cookie tells it which language was chosen. */
export const LANGUAGE_COOKIE = "parlour_language";
export const chosenLanguage = () => globalThis.document?.cookie.match(`(?:^|; )${LANGUAGE_COOKIE}=([^;]+)`)?.[1] ?? null;
