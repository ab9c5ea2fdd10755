// What a page does when it resumes a game on a server that was restored from a backup.

import { complain } from "./messages.js";
import { reload } from "./navigation.js";

/** @import { ApiError } from "./api.js" */
/** @typedef {Watcher & { onResume?(after: number): void }} Resuming A watcher that is told when a new connection has resumed its log. */

/**
 * If the server no longer has entries that it once sent, or their game, the page starts afresh.
 * A page that has no entries yet is never reloaded, so this cannot loop.
 * @param {Watcher} watcher @param {ApiError} error
 */
export function watchRefused(watcher, error) {
  if (watcher.after() >= 0 && (error.code === "past_the_end" || error.status === 404)) reload();
  else complain(error);
}
