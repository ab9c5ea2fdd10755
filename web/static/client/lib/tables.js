// Starting and joining games. The client sees the commitment first, then sends a nonce, and notes both.

import { ApiError, beSomebody, get, post, randomHex } from "./api.js";
import { go } from "./navigation.js";
import { note, noteFirstSight } from "./notes.js";

/** Requests that may have worked. Sent again with the same commitment and nonce, each makes nothing new. @type {Map<string, Note>} */
const unanswered = new Map();

/** @param {Api.Invite} invite @param {{ replace?: boolean }} [options] */
export function enter(invite, options) {
  return go(invite.game ? `/games/${invite.game}` : `/invites/${invite.id}`, options);
}

/** @template {"/games" | "/invites"} Path @param {Path} path @param {object} terms */
async function host(path, terms) {
  await beSomebody();
  const request = JSON.stringify([path, terms]);
  const fairness = unanswered.get(request) ?? { ...(await post("/commitments")), nonce: randomHex() };
  unanswered.delete(request);
  const made = await post(path, { ...terms, ...fairness }).catch((error) => {
    if (error.temporary) unanswered.set(request, fairness);
    throw error;
  });
  const { id, commitment } = /** @type {{ id: string, commitment?: string }} */ (made);
  // A rematch that was made elsewhere is given back with its own seal, and this code is no part of it.
  if (!("rematch_of" in terms) || commitment === fairness.commitment) note(id, fairness);
  return made;
}

/** @param {object} terms */
export const startGame = async (terms) => go(`/games/${(await host("/games", terms)).id}`);
/** @param {object} terms */
export const openTable = async (terms) => enter(await host("/invites", terms));

/** @param {Api.Invite} invite @param {string} [displayName] @param {number} [side] */
export async function accept(invite, displayName, side) {
  await beSomebody(displayName);
  const { nonce } = note(invite.id, { commitment: invite.commitment, nonce: randomHex() });
  return post(`/invites/${invite.id}/accept`, { nonce, side });
}

/** @param {Api.Tournament} tournament @param {string} [displayName] */
export async function joinTournament(tournament, displayName) {
  await beSomebody(displayName);
  const { nonce } = note(`${tournament.id}/entry`, { ...noteFirstSight(tournament), nonce: randomHex() });
  return post(`/tournaments/${tournament.id}/join`, { nonce });
}

/** @param {{ kind: string, options?: object }} terms */
export async function quickMatch(terms) {
  await beSomebody();
  const invite = await post("/invites/quick", terms);
  note(invite.id, { commitment: invite.commitment, quick: true });
  return enter(invite);
}

/** @param {Api.Game} game */
export async function rematchOffer(game) {
  const offers = (await get("/invites?status=pending&limit=100")).results;
  return offers.find((invite) => invite.rematch_of === game.id);
}

/** Offers a rematch, or takes up the offer that there is. @param {Api.Game} game @param {Api.User} user */
export async function rematch(game, user) {
  let offer = await rematchOffer(game);
  try {
    if (!offer) return await openTable({ rematch_of: game.id });
  } catch (error) {
    // Another player asked in the same moment. The server does not seat us by itself, since our code must follow their seal.
    if (error instanceof ApiError && error.code === "already_invited") offer = await rematchOffer(game);
    if (!offer) throw error;
  }
  return enter(offer.host.id === user.id ? offer : await accept(offer));
}
