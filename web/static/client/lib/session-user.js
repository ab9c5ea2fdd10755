// Keeps the page in step with the account, which another tab, another device or the staff may change.

import { get, session, sessionUser, updateUser } from "./api.js";
import { speak } from "./language-choice.js";
import { complain } from "./messages.js";
import { recall } from "./storage.js";
import { Store } from "./store.js";

const RECENT_MS = 60_000;

/** The latest answer from /me. */
export const account = new Store(/** @type {Api.Me | null} */ (null));

/** @param {Api.Me} me */
export async function setAccount(me) {
  const known = session.user();
  if (known?.id !== me.id) return;
  const { email, has_password, ...user } = me;
  account.set(me);
  // The tokens are stored with it, so a needless write could undo another tab's refresh.
  if (Object.entries(user).some(([key, value]) => value !== (Reflect.get(known, key) ?? null))) updateUser(user);
  // An account that has never had a language leaves this browser's choice alone.
  if (me.language || known.language) await speak(me.language);
}

export async function readAccount() {
  const before = account.value;
  const me = session.user() && (await get("/me"));
  if (me && account.value === before) await setAccount(me);
}

/** The server's reason, if it has just ended this browser's session. */
export function whySignedOut() {
  const ended = recall("signedOut");
  return ended && Date.now() - ended.at < RECENT_MS ? ended.reason : null;
}

export function keepUserCurrent() {
  // After a failure, the next look at the page tries again.
  const check = () => document.hidden || readAccount().catch(() => {});
  check();
  document.addEventListener("visibilitychange", check);
  addEventListener("storage", () => sessionUser.set(session.user()));
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  const reason = visit?.type === "reload" && whySignedOut();
  if (reason) complain(new Error(reason));
}
