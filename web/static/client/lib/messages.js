// What the page says outside its content: in the dock, in the tab's title, and to screen readers.

import { Store } from "./store.js";

const TOAST_MS = 7000;
const MAX_ANNOUNCEMENTS = 10;
let toastTimer = 0;

export const message = new Store(/** @type {{ text: string, isError: boolean, cause?: unknown } | null} */ (null));
export const connected = new Store(true);
export const title = new Store("");
/** How many things wait for the player. */
export const waitingCount = new Store(0);

/** Good news, which goes away by itself. @param {string} text */
export function toast(text) {
  clearTimeout(toastTimer);
  message.set({ text, isError: false });
  toastTimer = setTimeout(() => message.set(null), TOAST_MS);
}

/** An error, which stays until it is dismissed or the player does something else. @param {unknown} error */
export function complain(error) {
  clearTimeout(toastTimer);
  message.set({ text: /** @type {Error} */ (error).message, isError: true, cause: error });
}

export function clearComplaint() {
  if (message.value?.isError) message.set(null);
}

/** @param {boolean} value */
export function showConnection(value) {
  if (value !== connected.value) connected.set(value);
}

/** Reads a sentence out to screen readers. @param {string} text */
export function announce(text) {
  const region = document.querySelector("#announcer");
  region?.append(Object.assign(document.createElement("p"), { textContent: text }));
  while (region && region.children.length > MAX_ANNOUNCEMENTS) region.firstChild?.remove();
}
