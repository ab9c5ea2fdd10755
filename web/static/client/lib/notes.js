// The seals that this browser saw and the codes that it sent, kept so that it can check a game afterwards.

import { session } from "./api.js";
import { present } from "./present.js";
import { recall, remember } from "./storage.js";

const NOTES_KEPT = 500;

/** People can share a browser, so a code is noted under whoever sent it. @param {string} id */
const ownKey = (id) => `${id}/${session.user()?.id}`;

/** @param {string} id */
export const noteOf = (id) => recall("notes")?.[ownKey(id)] ?? recall("notes")?.[id];

/** The first note about a game or an invite is kept, so that a later answer from the server cannot replace it. @param {string} id @param {Note} facts */
export function note(id, facts) {
  const notes = Object.entries({ [facts.nonce ? ownKey(id) : id]: facts, ...recall("notes") });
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
