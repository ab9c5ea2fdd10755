// Choosing the language that pages are drawn in.

import { call, session } from "./api.js";
import { language } from "./language.js";
import { reload } from "./navigation.js";
import { chosenLanguage, LANGUAGE_COOKIE } from "./storage.js";

const YEAR_SECONDS = 365 * 86400;

/** Each language's own name for itself, by code. @type {Record<string, string>} */
export const LANGUAGES = JSON.parse(document.querySelector("#languages")?.textContent ?? "{}");

/** Keeps the choice with the account too, for mail and for other devices. @param {string} code */
export async function chooseLanguage(code) {
  if (session.user()) await call("PATCH", "/me", { language: code });
  await speak(code);
}

/** Sets the language of this browser's next pages. With null, the browser's own setting decides. @param {string | null} code */
export function speakNext(code) {
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API needs HTTPS.
  document.cookie = `${LANGUAGE_COOKIE}=${code ?? ""}; path=/; max-age=${code ? YEAR_SECONDS : 0}; samesite=lax`;
}

/** The same for this page too. @param {string | null} code */
export async function speak(code) {
  const changes = code ? code !== language && code in LANGUAGES : chosenLanguage();
  speakNext(code);
  // With cookies refused, a reload would change nothing.
  if (changes && chosenLanguage() === code) await reload();
}
