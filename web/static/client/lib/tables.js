// Starting and joining games. The client sees the commitment first, then sends a nonce, and notes both.

import { beSomebody, get, post, randomHex } from "./api.js";
import { go } from "./navigation.js";
import { present } from "./present.js";
import { recall, remember } from "./storage.js";

const NOTES_KEPT = 500;
/** Requests that may have worked. Sent again with the same commitment and nonce, each makes nothing new. @type {Map<string, Note>} */
const unanswered = new Map();

/** @param {string} id */
export const noteOf = (id) => recall("notes")?.[id];

/** The first note about a game or an invite is kept, so that a later answer from the server cannot replace it. @param {string} id @param {Note} facts */
function note(id, facts) {
  const notes = Object.entries({ [id]: facts, ...recall("notes") });
  remember("notes", Object.fromEntries(notes.slice(0, NOTES_KEPT)));
  return present(noteOf(id));
}

/** @param {Api.Game | Api.Tournament} seen */
export const noteFirstSight = (seen) => note(seen.id, { commitment: seen.fairness.commitment });

/** @param {string} id */
export const noteForTournament = (id) => noteOf(`${id}/entry`) ?? noteOf(id);

/** What this browser saw and sent before the game, if anything. @param {Api.Game} game */
export function noteFor(game) {
  const seen = (game.invite && noteOf(game.invite)) || noteOf(game.id);
  return seen && game.tournament ? { ...seen, nonce: noteForTournament(game.tournament)?.nonce } : seen;
}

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
  note(/** @type {{ id: string }} */ (made).id, fairness);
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

/** @param {Api.Game} game @param {Api.User} user */
export async function rematch(game, user) {
  const offer = await rematchOffer(game);
  if (!offer) return openTable({ rematch_of: game.id });
  return enter(offer.host.id === user.id ? offer : await accept(offer));
}
