// Keeps the page in step with an account that is changed elsewhere.

import { get, session, sessionUser } from "./api.js";
import { language } from "./language.js";
import { complain } from "./messages.js";
import { recall } from "./storage.js";

/** @param {SessionUser} known @param {Api.Me} me */
export const hasChanged = (known, me) => Object.entries({ language: null, ...known }).some(([key, value]) => value !== Reflect.get(me, key));

/** The server's reason, if it ended this browser's session in the last minute. */
export function whySignedOut() {
  const ended = recall("signedOut");
  return ended && Date.now() - ended.at < 60_000 ? ended.reason : null;
}

async function check() {
  const known = session.user();
  if (!known || document.hidden) return;
  const me = await get("/me");
  if (hasChanged(known, me) || (me.language ?? language) !== language) await (await import("../account/state.js")).setAccount(me);
}

export function keepUserCurrent() {
  const tryCheck = () => check().catch(() => {});
  tryCheck();
  document.addEventListener("visibilitychange", tryCheck);
  addEventListener("storage", () => sessionUser.set(session.user()));
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  const reason = visit?.type === "reload" && whySignedOut();
  if (reason) complain(new Error(reason));
}
