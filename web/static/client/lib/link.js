// The page's one link to the server. It watches games, makes moves, follows a chat, a tournament or an invite, and hears notices.

import { persist, session, sleep } from "./api.js";
import { showConnection } from "./messages.js";
import { present } from "./present.js";
import { Socket } from "./socket.js";
import { Streams } from "./streams.js";

const LONGEST_PAUSE_MS = 30_000;

/** @type {Transport | null} */
let transport = null;
/** Each is made again on every new transport. @type {((transport: Transport) => void)[]} */
const subscriptions = [];
/** @type {Set<NoticeListener>} */
const listeners = new Set();
let hearing = false;

/** Follows a game to its last entry. A page has at most one watcher for each game. @param {Watcher} watcher */
export function watch(watcher) {
  subscribe((transport) => transport.watch(watcher));
}

/** Follows a chat until its signal aborts. A game's chat needs that game to be watched too. @param {ChatListener} chat */
export function followChat(chat) {
  // It goes first, so that a new socket asks for a game and its chat in one request.
  subscribe((transport) => chat.signal.aborted || transport.followChat(chat), { first: true });
}

/** Follows a tournament or an invite, for as long as the page lives. @param {ChangeListener} listener */
export function follow(listener) {
  subscribe((transport) => transport.follow(listener));
}

/**
 * Plays in a watched game, and gives the `seq` of the entry, which the watcher may get before or after.
 * The move number makes it safe to send again until an answer comes.
 * @param {Watcher} watcher @param {Api.Move} body
 */
export async function move(watcher, body) {
  let troubled = false;
  const onTrouble = () => {
    troubled = true;
    showConnection(false);
  };
  try {
    return await persist(() => present(transport).move(watcher, body), onTrouble);
  } finally {
    if (troubled) showConnection(true);
  }
}

/** Follows the notices of whoever is signed in, and gives the function that stops that. @param {NoticeListener} listener */
export function hear(listener) {
  if (!session.user()) return;
  listeners.add(listener);
  if (hearing) listener.onOpen();
  else subscribe((transport) => transport.hear(everyListener));
  hearing = true;
  return () => void listeners.delete(listener);
}

/** @type {NoticeListener} */
const everyListener = {
  onOpen() {
    for (const listener of listeners) listener.onOpen();
  },
  onNotice(notice) {
    for (const listener of listeners) {
      if (notice.type === "chat") listener.onChat?.(notice);
      else listener.onNotice(notice);
    }
  },
};

/** @param {(transport: Transport) => void} subscription */
function subscribe(subscription, { first = false } = {}) {
  if (first) subscriptions.unshift(subscription);
  else subscriptions.push(subscription);
  if (subscriptions.length === 1) stayConnected();
  else if (transport) subscription(transport);
}

/** @param {Transport} next */
function use(next) {
  transport?.close();
  transport = next;
  for (const subscription of subscriptions) subscription(next);
}

// A browser cannot tell a proxy that refuses sockets from a server that is down.
// So streams are used whenever no socket opens, and the socket is tried again for as long as the page lives.
async function stayConnected() {
  for (let failures = 0; ; failures += 1) {
    const socket = await Socket.open();
    if (socket) {
      failures = 0;
      showConnection(true);
      use(socket);
      await socket.closed;
      showConnection(false);
    } else if (!(transport instanceof Streams)) {
      use(new Streams());
    }
    // The random part keeps the pages of a restarted server from all coming back at once.
    await sleep(Math.min(500 * 2 ** failures, LONGEST_PAUSE_MS) * (0.5 + Math.random() / 2));
  }
}
