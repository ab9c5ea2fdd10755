// This browser's push subscription. It belongs to the user who turned it on.

import { call, get, post, session } from "../lib/api.js";
import { language, t } from "../lib/language.js";
import { site } from "../lib/site.js";
import { recall, remember } from "../lib/storage.js";

const DAY_MS = 86_400_000;

export const canPush = () => "serviceWorker" in navigator && "PushManager" in window && "Notification" in window;
export const isBlocked = () => Notification.permission === "denied";
export const isPushing = () => canPush() && Notification.permission === "granted" && recall("push")?.user === session.user()?.id;

/** Mail and push are written in the account's language, so an account that has none takes the page's. */
export async function saveLanguage() {
  if (!(await get("/me")).language) await call("PATCH", "/me", { language });
}

/** Call it straight from a click, or the browser will not ask. */
export async function startPush() {
  if ((await Notification.requestPermission()) !== "granted")
    throw new Error(t("This browser has not allowed notifications from {site}.", { site: site.name }));
  await saveLanguage();
  // One that is left over may be somebody else's, or made for another key.
  await stopPush();
  await subscribe();
}

async function subscribe() {
  await navigator.serviceWorker.register("/service-worker.js");
  const { pushManager } = await navigator.serviceWorker.ready;
  const subscription =
    (await pushManager.getSubscription()) ??
    (await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: (await get("/me/notifications")).push_key }));
  const { id } = await post("/me/push-subscriptions", subscription.toJSON());
  remember("push", { id, user: session.user()?.id ?? "", given: Date.now() });
}

/** Either half is enough, since the server drops a subscription that its browser has ended. */
export async function stopPush() {
  if (!canPush()) return;
  const known = recall("push");
  remember("push", null);
  const registration = await navigator.serviceWorker.getRegistration();
  await Promise.allSettled([
    known && known.user === session.user()?.id && call("DELETE", `/me/push-subscriptions/${known.id}`),
    registration?.pushManager.getSubscription().then((subscription) => subscription?.unsubscribe()),
    registration?.getNotifications().then((shown) => shown.map((notification) => notification.close())),
  ]);
}

/**
 * Gives the subscription again when the server may have dropped it: after a new sign-in, when told
 * so, and daily, since browsers replace theirs. After a failure, the next page tries again.
 */
export async function keepPush({ dropped = false } = {}) {
  const [known, user] = [recall("push"), session.user()];
  if (!known) return;
  if (dropped || !user) remember("push", { ...known, given: 0 });
  if (user && user.id !== known.user) await stopPush();
  else if (isPushing() && (dropped || Date.now() - known.given > DAY_MS)) await subscribe().catch(console.warn);
}
