// Sitting down. The client sees the commitment first, then sends a nonce, and notes both.

import { beSomebody, get, post, randomHex } from "./api.js";
import { recall, remember } from "./storage.js";
import { go } from "./ui.js";

const NOTES_KEPT = 500;

const noteOf = (id) => recall("notes")?.[id];

/** The first note about a game or an invite stands, so that the server cannot talk it away. */
function note(id, facts) {
  const notes = Object.entries({ [id]: facts, ...recall("notes") });
  remember("notes", Object.fromEntries(notes.slice(0, NOTES_KEPT)));
  return noteOf(id);
}

export const noteFirstSight = (game) => note(game.id, { commitment: game.fairness.commitment });

/** What this browser saw and sent before the game, if anything. */
export const noteFor = (game) => noteOf(game.invite) ?? noteOf(game.id);

export function enter(invite, options) {
  return go(invite.game ? `/games/${invite.game}` : `/invites/${invite.id}`, options);
}

async function host(path, terms) {
  await beSomebody();
  const fairness = { ...(await post("/commitments")), nonce: randomHex() };
  const made = await post(path, { ...terms, ...fairness });
  note(made.id, fairness);
  return made;
}

export const startGame = async (terms) => go(`/games/${(await host("/games", terms)).id}`);
export const openTable = async (terms) => enter(await host("/invites", terms));

export async function accept(invite, displayName) {
  await beSomebody(displayName);
  const { nonce } = note(invite.id, { commitment: invite.commitment, nonce: randomHex() });
  return post(`/invites/${invite.id}/accept`, { nonce });
}

export async function quickMatch(terms) {
  await beSomebody();
  const invite = await post("/invites/quick", terms);
  note(invite.id, { commitment: invite.commitment, quick: true });
  return enter(invite);
}

export async function rematch(game, user) {
  const offers = (await get("/invites?status=pending&limit=100")).results;
  const offer = offers.find((invite) => invite.rematch_of === game.id);
  if (!offer) return openTable({ rematch_of: game.id });
  return enter(offer.host.id === user.id ? offer : await accept(offer));
}
