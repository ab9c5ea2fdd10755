// One connection to /api/v1/socket, from its opening to its loss.

import { ApiError, persist, serverNow, session } from "./api.js";
import { complain } from "./messages.js";
import { watchRefused } from "./resuming.js";

/** @import { Resuming } from "./resuming.js" */

const ANSWER_MS = 5000;
// Scripts cannot see the server's pings, so a quiet link is tested with a request that does nothing.
const QUIET_MS = 30_000;
const PROBE = { type: "unwatch", game: "00000000-0000-0000-0000-000000000000" };
// A hidden tab's timers can be a minute late.
const RENEW_EARLY_MS = 120_000;

/** @param {string} token */
function expiryOf(token) {
  const claims = token.split(".")[1].replaceAll("-", "+").replaceAll("_", "/");
  return JSON.parse(atob(claims)).exp * 1000;
}

/** @implements {Transport} */
export class Socket {
  #wire = new WebSocket(`${location.origin.replace("http", "ws")}/api/v1/socket`);
  #life = new AbortController();
  /** What settles each unanswered request, by id. A lost link gives no reply. @type {Map<number, (reply?: Api.Reply) => void>} */
  #unanswered = new Map();
  #lastId = 0;
  /** @type {Map<string, { watcher: Watcher, entries: Api.Entry[] }>} */
  #watches = new Map();
  /** What asks for each game's watch again, by id. @type {Map<string, () => void>} */
  #rewatch = new Map();
  /** By the id of the game or the tournament. @type {Map<string, ChatListener>} */
  #chats = new Map();
  /** What is told of a change, by the id of the tournament or the invite. @type {Map<string, () => void>} */
  #changes = new Map();
  /** @type {NoticeListener | null} */
  #listener = null;
  #watchdog = 0;
  #renewal = 0;
  closed = new Promise((resolve) => this.#life.signal.addEventListener("abort", resolve));

  /** A socket that the server has greeted, or null. */
  static async open() {
    /** @type {Socket | undefined} */
    let socket;
    try {
      // Some browsers throw here when the page's policy forbids the socket.
      socket = new Socket();
      await socket.#start();
      return socket;
    } catch {
      socket?.close();
      return null;
    }
  }

  async #start() {
    const { signal } = this.#life;
    this.#wire.addEventListener("message", ({ data }) => this.#receive(JSON.parse(data)), { signal });
    this.#wire.addEventListener("close", () => this.close(), { signal });
    addEventListener("offline", () => this.close(), { signal });
    // A phone that slept may have lost the link without being told.
    document.addEventListener("visibilitychange", () => document.hidden || this.#probe(), { signal });
    this.#watchdog = setTimeout(() => this.close(), ANSWER_MS);
    await Promise.race([this.closed, new Promise((resolve) => this.#wire.addEventListener("open", resolve))]);
    const token = session.token();
    await this.#hello().catch(async (error) => {
      if (error.code !== "invalid_token" || !token) throw error;
      await session.renew(token);
      await this.#hello();
    });
  }

  /** The server takes a pushed entry as seen, and then sends no web push. So a hidden tab does not watch. @param {Resuming} watcher */
  watch(watcher) {
    const { signal } = this.#life;
    let first = true;
    const attempt = async () => {
      const chat = this.#chats.get(watcher.id);
      if (signal.aborted || (watcher.finished() && !chat)) return;
      if (document.hidden) return this.#watches.delete(watcher.id) && this.#askAsUser({ type: "unwatch", game: watcher.id });
      this.#watches.set(watcher.id, { watcher, entries: [] });
      const after = watcher.after();
      const { game } = await this.#askAsUser({ type: "watch", game: watcher.id, after, chat_after: chat?.after() });
      if (first) watcher.onResume?.(after);
      first = false;
      watcher.onNews([], game);
    };
    const adjust = () => persist(attempt).catch((error) => watchRefused(watcher, error));
    document.addEventListener("visibilitychange", adjust, { signal });
    this.#rewatch.set(watcher.id, adjust);
    adjust();
  }

  /** @param {ChatListener} chat */
  followChat(chat) {
    const { subject, id } = chat;
    this.#chats.set(id, chat);
    // A watch replaces the one before it, so a game's chat is asked for together with its log.
    if (subject === "game") return this.#rewatch.get(id)?.();
    this.#watchChanges(subject, id).catch(complain);
  }

  /** @param {ChangeListener} listener */
  follow(listener) {
    const { signal } = this.#life;
    let missed = false;
    const tell = () => {
      missed = document.hidden;
      if (!missed && !signal.aborted) listener.onChange();
    };
    document.addEventListener("visibilitychange", () => missed && tell(), { signal });
    this.#changes.set(listener.id, tell);
    // It may have changed before the watch began. If the watch is refused, the page's own read will say why.
    this.#watchChanges(listener.subject, listener.id).then(tell, tell);
  }

  /** Asks for its chat too, if that is followed. @param {ChangeListener["subject"]} subject @param {string} id */
  #watchChanges(subject, id) {
    return persist(async () => this.#life.signal.aborted || this.#askAsUser({ type: "watch", [subject]: id, chat_after: this.#chats.get(id)?.after() }));
  }

  /** @param {Watcher} watcher @param {Api.Move} body */
  async move({ id }, body) {
    return (await this.#askAsUser({ type: body.action ? "move" : "undo", game: id, ...body })).seq;
  }

  /** @param {NoticeListener} listener */
  hear(listener) {
    this.#listener = listener;
    listener.onOpen();
  }

  // This does not wait for the close event, which can take a minute on a silent link.
  close() {
    this.#life.abort();
    this.#wire.close();
    clearTimeout(this.#watchdog);
    clearTimeout(this.#renewal);
    for (const settle of this.#unanswered.values()) settle();
    this.#unanswered.clear();
  }

  async #hello() {
    const token = session.token();
    await this.#ask({ type: "hello", token, chat: true });
    if (!token) return;
    const left = expiryOf(token) - serverNow();
    const renew = async () => {
      if (this.#life.signal.aborted) return;
      await session.renew(token);
      await this.#hello();
    };
    this.#renewal = setTimeout(() => persist(renew).catch(() => this.close()), Math.max(left - RENEW_EARLY_MS, left / 2, 1000));
  }

  #probe() {
    this.#ask(PROBE).catch(() => {});
  }

  /** A refused token counts as a lost link, because the next socket renews it. @param {object} request */
  #askAsUser(request) {
    return this.#ask(request).catch((error) => {
      if (error.code !== "invalid_token") throw error;
      this.close();
      throw new ApiError(0);
    });
  }

  /** @param {object} request */
  async #ask(request) {
    if (this.#wire.readyState !== WebSocket.OPEN) throw new ApiError(0);
    const id = ++this.#lastId;
    this.#wire.send(JSON.stringify({ id, ...request }));
    /** @type {Promise<Api.Reply | undefined>} */
    const answered = new Promise((settle) => this.#unanswered.set(id, settle));
    if (this.#unanswered.size === 1) this.#resetWatchdog();
    const reply = await answered;
    if (reply?.type !== "ok") throw new ApiError(reply?.problem.status ?? 0, reply?.problem);
    return reply;
  }

  #resetWatchdog() {
    clearTimeout(this.#watchdog);
    this.#watchdog = this.#unanswered.size ? setTimeout(() => this.close(), ANSWER_MS) : setTimeout(() => this.#probe(), QUIET_MS);
  }

  /** @param {Api.Reply | Api.Push} message */
  #receive(message) {
    if ("id" in message) {
      this.#unanswered.get(message.id)?.(message);
      this.#unanswered.delete(message.id);
    }
    this.#resetWatchdog();
    if (message.type === "notice") this.#listener?.onNotice(message.notice);
    if (message.type === "changed") this.#changes.get(message.tournament_id ?? message.invite_id ?? "")?.();
    if (message.type === "chat" || message.type === "chat_removed") {
      const chat = this.#chats.get(message.game_id ?? message.tournament_id ?? "");
      if (message.type === "chat") chat?.onMessage(message.message);
      else chat?.onRemoved(message.seq);
    }
    if (message.type !== "entry") return;
    // The newest entry brings the game. Waiting for it draws a long log once, and not once for each entry.
    const watch = this.#watches.get(message.game_id);
    watch?.entries.push(message.entry);
    if (message.game) watch?.watcher.onNews(watch.entries.splice(0), message.game);
  }
}
