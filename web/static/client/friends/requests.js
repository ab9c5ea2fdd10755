// Asking and answering, and the requests that wait for whoever is signed in.

import { call, get, persist, post, session } from "../lib/api.js";
import { coalesced } from "../lib/coalesced.js";
import { hear } from "../lib/link.js";
import { Store } from "../lib/store.js";

/** Those who wait for an answer, up to a hundred at a time. */
export const friendRequests = new Store(/** @type {Api.User[]} */ ([]));
/** Set whenever this page changes a friendship, so that all which shows one is read again. */
export const friendsChanged = new Store(null);

export const canHaveFriends = () => session.user()?.guest === false;
/** @param {Api.Notice} notice */
export const isAboutFriends = ({ type }) => type === "friend_request" || type === "friend_accepted";

/** Asks, or accepts if they have asked. @param {string} username */
export async function addFriend(username) {
  const friend = await post("/friends", { username });
  friendsChanged.set(null);
  return friend;
}

/** Ends, withdraws or declines. @param {Api.User} user */
export async function removeFriend({ username }) {
  await call("DELETE", `/friends/${encodeURIComponent(username)}`);
  friendsChanged.set(null);
}

/** @param {Api.User} user @param {boolean} accept */
export async function answerRequest(user, accept) {
  await (accept ? addFriend(user.username) : removeFriend(user));
  friendRequests.set(friendRequests.value.filter(({ id }) => id !== user.id));
}

/** Keeps `friendRequests` current. */
export function followFriendRequests() {
  if (!canHaveFriends()) return;
  const read = coalesced(async () => {
    const { results } = await persist(() => get("/friends?status=asking_you&limit=100"));
    friendRequests.set(results.map(({ user }) => user));
  });
  friendsChanged.subscribe(read);
  // No notice tells of a withdrawal, or of an answer on another device.
  document.addEventListener("visibilitychange", () => document.hidden || read());
  hear({ onOpen: read, onNotice: (notice) => isAboutFriends(notice) && read() });
}
