// Shows pushed messages. It handles no requests and caches nothing, so pages are never stale.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

/** The tabs at that path, the most recently focused first. @param {string} path */
async function tabsAt(path) {
  const tabs = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  return tabs.filter((tab) => new URL(tab.url).pathname === path);
}

/** @param {{ title: string, body: string, url: string, tag: string }} message */
async function notify({ title, body, url, tag }) {
  // Safari cancels a subscription whose pushes show nothing, so a player at the page is told too.
  const silent = (await tabsAt(url)).some((tab) => tab.focused);
  // The tag replaces older news of the same game, which without `renotify` would happen in silence.
  const options = { body, tag, silent, renotify: !silent, data: url, icon: "/static/client/app/icon-192.png" };
  await worker.registration.showNotification(title, options);
}

/** @param {string} path */
async function visit(path) {
  const [tab] = await tabsAt(path);
  await (tab ? tab.focus() : worker.clients.openWindow(path));
}

worker.addEventListener("install", () => worker.skipWaiting());
worker.addEventListener("push", (event) => event.data && event.waitUntil(notify(event.data.json())));
worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(visit(event.notification.data));
});
