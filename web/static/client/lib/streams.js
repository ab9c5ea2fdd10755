// What stands in for the socket: moves over HTTP, and Server-Sent Events over fetch, because EventSource cannot send a token.

import { ApiError, get, persist, post, request, sleep } from "./api.js";
import { coalesced } from "./coalesced.js";
import { complain, showConnection } from "./messages.js";
import { present } from "./present.js";
import { watchRefused } from "./resuming.js";

/** @import { Resuming } from "./resuming.js" */

// The server sends a comment every 15 s, so a longer silence means that the connection is lost.
const SILENCE_MS = 35_000;
const POLL_MS = 3000;
/** Only a read of the whole chat shows what has been removed from it, so one poll in this many is that. */
const POLLS_PER_REFRESH = 5;

/** @param {Watcher} watcher */
const refetch = async (watcher) => watcher.onNews([], await persist(() => get(`/games/${watcher.id}`)));

/** @implements {Transport} */
export class Streams {
  #life = new AbortController();

  /** @param {Resuming} watcher */
  watch(watcher) {
    const refresh = coalesced(() => refetch(watcher));
    this.#follow({
      path: () => `/games/${watcher.id}/stream?after=${watcher.after()}`,
      finished: () => watcher.finished(),
      onOpen() {
        watcher.onResume?.(watcher.after());
        refresh();
      },
      onRefused: (error) => watchRefused(watcher, error),
      onMessages(/** @type {Api.Entry[]} */ entries) {
        if (present(entries.at(-1)).seq > watcher.game.seq) refresh();
        watcher.onNews(entries);
      },
    });
  }

  /** @param {Watcher} watcher @param {Api.Move} body */
  async move(watcher, body) {
    const { game, entry } = await post(`/games/${watcher.id}/${body.action ? "moves" : "undo"}`, body).catch((error) => {
      // The page may have offered a refused move because its game is out of date.
      if (!error.temporary) refetch(watcher).catch(() => {});
      throw error;
    });
    watcher.onNews([entry], game);
    return entry.seq;
  }

  /** No stream carries a chat, so it is polled while the tab is shown. @param {ChatListener} chat */
  async followChat(chat) {
    for (let polls = 1; !this.#life.signal.aborted && !chat.signal.aborted; polls += 1) {
      if (!document.hidden) await (polls % POLLS_PER_REFRESH ? chat.readNew() : chat.refresh());
      await sleep(POLL_MS);
    }
  }

  /** No stream tells of a change either. @param {ChangeListener} listener */
  async follow(listener) {
    const { signal } = this.#life;
    const poll = () => document.hidden || listener.onChange();
    document.addEventListener("visibilitychange", poll, { signal });
    while (!signal.aborted) {
      poll();
      await sleep(listener.pollMs?.() ?? POLL_MS);
    }
  }

  /** @param {NoticeListener} listener */
  hear({ onOpen, onNotice }) {
    this.#follow({ path: () => "/me/stream?chat=true", onOpen, onMessages: (/** @type {Api.Notice[]} */ notices) => notices.forEach(onNotice) });
  }

  close() {
    this.#life.abort();
  }

  /**
   * Follows a stream until `finished()`, and reconnects by itself. `path()` says where to resume.
   * A browser allows all its tabs six connections to a host, so a hidden tab holds none.
   * @template Message
   * @param {{ path(): string, onMessages(messages: Message[]): void, onOpen(): void, onRefused?(error: ApiError): void, finished?(): boolean }} stream
   */
  async #follow({ path, onMessages, onOpen, onRefused = complain, finished = () => false }) {
    const life = this.#life.signal;
    let failures = 0;
    while (!finished() && !life.aborted) {
      if (document.hidden) {
        await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
        continue;
      }
      const connection = new AbortController();
      const { signal } = connection;
      const disconnect = () => connection.abort();
      let watchdog = setTimeout(disconnect, SILENCE_MS);
      addEventListener("offline", disconnect, { signal });
      document.addEventListener("visibilitychange", disconnect, { signal });
      life.addEventListener("abort", disconnect, { signal });
      try {
        const response = await request(path(), { signal });
        failures = 0;
        showConnection(true);
        onOpen();
        for await (const messages of read(response)) {
          clearTimeout(watchdog);
          watchdog = setTimeout(disconnect, SILENCE_MS);
          if (messages.length) onMessages(messages);
        }
      } catch (error) {
        if (document.hidden || life.aborted) continue;
        if (error instanceof ApiError && !error.temporary && error.status !== 429) return onRefused(error);
        failures += 1;
        showConnection(false);
      } finally {
        clearTimeout(watchdog);
        disconnect();
      }
      await sleep(Math.min(250 * 2 ** failures, 4000));
    }
  }
}

/** @param {Response} response */
async function* read(response) {
  const reader = present(response.body).pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const lines = (unfinished + part.value).split("\n");
    unfinished = lines.pop() ?? "";
    yield lines.filter((line) => line.startsWith("data: ")).map((line) => JSON.parse(line.slice(6)));
  }
}
