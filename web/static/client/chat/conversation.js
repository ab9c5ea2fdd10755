// One game's or tournament's messages, kept current, and what the reader does with them.

import { forgetUnread, noteUnread } from "../alerts/unread.js";
import { ApiError, call, everything, get, persist, post, randomHex, send, session, sleep } from "../lib/api.js";
import { coalesced } from "../lib/coalesced.js";
import { followChat } from "../lib/link.js";
import { Store } from "../lib/store.js";
import { blocked } from "../ui/conduct.js";

/** As many as the server keeps. */
const MAX_MESSAGES = 1000;
/** In a lively chat, the server is told what has been seen only this often. */
const SEEN_PAUSE_MS = 2000;

/** Its value is the messages to show, oldest first. @extends {Store<Api.ChatMessage[]>} @implements {ChatListener} */
export class Conversation extends Store {
  /** @type {Map<number, Api.ChatMessage>} */
  #messages = new Map();
  /** A read that was under way must not bring a removed message back. @type {Set<number>} */
  #removed = new Set();
  /** Every message up to this one has come. The answer to a post may be further on. */
  #after = 0;
  #seen;

  /** @param {ChatPlace} place @param {Api.ChatState} state @param {AbortSignal} signal Ends all that it does. */
  constructor({ subject, id }, state, signal) {
    super([]);
    this.subject = subject;
    this.id = id;
    this.state = state;
    this.signal = signal;
    this.path = /** @type {const} */ (`/${subject}s/${id}/chat`);
    this.#seen = state.seen;
  }

  /** Reads what has been said, and then follows it. */
  async open() {
    await persist(() => this.#readAll());
    const { signal } = this;
    if (signal.aborted) return;
    followChat(this);
    const stop = blocked.subscribe(() => {
      this.#show();
      this.refresh();
    });
    signal.addEventListener("abort", stop);
    // A block, a mute or the choice of chat may have changed meanwhile.
    document.addEventListener("visibilitychange", () => document.hidden || this.refresh(), { signal });
    addEventListener("pagehide", () => this.#saveSeenOnLeaving(), { signal });
  }

  after() {
    return this.#after;
  }

  /** @param {Api.ChatMessage} message */
  onMessage(message) {
    this.#after = Math.max(this.#after, message.seq);
    this.#add(message);
  }

  /** @param {number} seq */
  onRemoved(seq) {
    this.#removed.add(seq);
    if (this.#messages.delete(seq)) this.#show();
  }

  readNew = coalesced(async () => {
    for (const message of await everything(`${this.path}?after=${this.#after}`)) this.onMessage(message);
  });

  refresh = coalesced(async () => {
    this.state = await get(`${this.path}/state`);
    this.#seen = Math.max(this.#seen, this.state.seen);
    if (this.state.available && this.state.mode !== "off") return this.#readAll();
    this.#messages.clear();
    this.#show();
  });

  /** How many of other people's messages have not been in view. */
  get unread() {
    return this.value.filter(({ seq, user }) => seq > this.#seen && user.id !== session.user()?.id).length;
  }

  /** Call this while the newest message is in view. */
  markSeen() {
    if (!this.unread) return;
    this.#seen = this.value[this.value.length - 1].seq;
    this.#show();
    this.#saveSeen();
  }

  /** The key makes it safe to send again until an answer comes. @param {{ text: string } | { phrase: string }} content */
  async say(content) {
    const body = { ...content, key: randomHex() };
    // Whoever writes too fast is told so. Their message is not sent later behind their back.
    const tooFast = (/** @type {ApiError} */ error) => (error.status === 429 ? error : Promise.reject(error));
    const answer = await persist(() => post(this.path, body).catch(tooFast));
    if (answer instanceof ApiError) throw answer;
    this.#add(answer);
  }

  /** Shows or withholds what a stranger types. @param {boolean} allowed */
  async allowText(allowed) {
    this.state = await call("PATCH", `${this.path}/state`, { allow_text: allowed });
    await persist(() => this.#readAll());
  }

  /** @param {Api.ChatMessage} message */
  #add(message) {
    if (this.#messages.has(message.seq) || this.#removed.has(message.seq)) return;
    this.#messages.set(message.seq, message);
    this.#show();
  }

  /** What the server now leaves out goes. What came during the read stays. */
  async #readAll() {
    const known = [...this.#messages.keys()];
    const results = await everything(this.path);
    for (const seq of known) this.#messages.delete(seq);
    for (const message of results) if (!this.#removed.has(message.seq)) this.#messages.set(message.seq, message);
    this.#after = Math.max(this.#after, results.at(-1)?.seq ?? 0);
    this.#show();
  }

  #show() {
    const all = [...this.#messages.values()].sort((a, b) => a.seq - b.seq);
    for (const { seq } of all.splice(0, all.length - MAX_MESSAGES)) this.#messages.delete(seq);
    this.set(all.filter(({ user }) => !blocked.value.includes(user.id)));
  }

  #saveSeen = coalesced(async () => {
    const { seen, unread } = await persist(() => call("PATCH", `${this.path}/state`, { seen: this.#seen }));
    this.state = { ...this.state, seen };
    forgetUnread(this.id);
    // No notice tells of a message that came while the chat was still unread.
    if (unread) noteUnread(this.id);
    await sleep(SEEN_PAUSE_MS);
  });

  #saveSeenOnLeaving() {
    if (this.#seen <= this.state.seen) return;
    send(`/api/v1${this.path}/state`, { method: "PATCH", body: { seen: this.#seen }, token: session.token(), keepalive: true }).catch(() => {});
  }
}
