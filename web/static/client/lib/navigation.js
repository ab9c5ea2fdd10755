import { persist, send } from "./api.js";
import { complain, showConnection } from "./messages.js";

/**
 * Goes to another page, and never returns, so that the control that asked stays busy.
 * While the server is away it waits, since the browser's own error page would never try again.
 * @param {string} path @returns {Promise<never>}
 */
export async function go(path, { replace = false } = {}) {
  await serverIsThere();
  location[replace ? "replace" : "assign"](path);
  return new Promise(() => {});
}

export async function reload() {
  await serverIsThere();
  location.reload();
}

/**
 * A browser never tries a failed module again, so the page is reloaded once the server is there.
 * If a reload has not helped and the server is there, the fault is in the script, and is shown.
 * @param {unknown} error
 */
export async function reloadForScript(error) {
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  if (navigation?.type === "reload" && (await ping().catch(() => null))) complain(error);
  else await reload();
}

const ping = () => send("/static/client/icon.svg", { method: "HEAD" });
const serverIsThere = () => persist(ping, () => showConnection(false));

/** The account page, which comes back here afterwards. */
export const signInPath = () => `/account?${new URLSearchParams({ next: location.pathname + location.search })}`;

/** @param {string} name @param {unknown} data A Blob, or anything else, which is saved as JSON. */
export function download(name, data) {
  const href = URL.createObjectURL(data instanceof Blob ? data : new Blob([JSON.stringify(data)], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}
