// The server draws a page before it knows who is signed in, so a cookie tells it which language was chosen.

import { call, session } from "./api.js";
import { language } from "./language.js";
import { reload } from "./navigation.js";

const COOKIE = "parlour_language";
const YEAR_SECONDS = 365 * 86400;

/** Each language's own name for itself, by code. @type {Record<string, string>} */
export const LANGUAGES = JSON.parse(document.querySelector("#languages")?.textContent ?? "{}");

/** Keeps the choice with the account too, for mail and for other devices. @param {string} code */
export async function chooseLanguage(code) {
  if (session.user()) await call("PATCH", "/me", { language: code });
  await speak(code);
}

/** Draws this browser's pages in that language from now on. @param {string} code */
export async function speak(code) {
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API needs HTTPS.
  document.cookie = `${COOKIE}=${code}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
  // With cookies refused, a reload would change nothing.
  if (code !== language && code in LANGUAGES && document.cookie.includes(`${COOKIE}=${code}`)) await reload();
}
