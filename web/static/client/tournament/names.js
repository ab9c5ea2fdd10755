// The names on a tournament's page. No two look alike, and each person has the same one in every list.

import { session } from "../lib/api.js";
import { looksOf, seenBy, shownName } from "../lib/words.js";
import { h } from "../ui/h.js";

/** @typedef {(user: Api.User) => string} Naming */

/** A guest's username is longer than this, and means nothing to anybody. */
const MAX_USERNAME_SHOWN = 16;
const ID_DIGITS = 4;

/** @param {Api.User} user */
export const isViewer = (user) => user.id === session.user()?.id;

/** @param {Api.User} user */
export const plainName = (user) => seenBy([shownName(user)], null)[0];

/** What is added to a name, in turn, while it still looks like another. @type {Naming[]} */
const MARKS = [
  ({ id, username, deleted }) => (deleted || username.length > MAX_USERNAME_SHOWN ? id.slice(-ID_DIGITS).toUpperCase() : username),
  ({ username }) => username,
];

/**
 * Tells these users' names apart. A mark comes from the account, and is not a number in a list as it is at a table,
 * because here the lists are partial, change their order and lose rows.
 * @param {Api.User[]} users Any of them may come more than once. @returns {Naming}
 */
export function namingOf(users) {
  const people = [...new Map(users.map((user) => [user.id, user])).values()];
  let names = people.map(plainName);
  for (const markOf of MARKS) {
    const looks = names.map(looksOf);
    const isShared = (/** @type {number} */ index) => looks.indexOf(looks[index]) !== looks.lastIndexOf(looks[index]);
    names = people.map((user, index) => (isShared(index) ? `${plainName(user)} (${markOf(user)})` : names[index]));
  }
  const byId = new Map(people.map(({ id }, index) => [id, names[index]]));
  return (user) => byId.get(user.id) ?? plainName(user);
}

/** It wraps and is never cut off, since its end may be all that tells it from another. @param {{ user: Api.User, nameOf: Naming }} props */
export const Name = ({ user, nameOf }) => h("bdi.entrant", { title: shownName(user) }, nameOf(user));
