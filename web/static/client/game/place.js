// Where this browser left off in a game: the last entry shown, and what was chosen but not yet sent.

import { recall, remember } from "../lib/storage.js";

const GAMES_KEPT = 100;
let saved = "";

/** @param {Api.Game} game */
export function lastPlace({ id, you }) {
  const place = recall("places")?.[id];
  return { seq: place?.seq ?? -1, scratch: place && place.move === you?.moves ? place.scratch : {} };
}

/** @param {Api.Game} game @param {number} seq @param {object} scratch */
export function keepPlace({ id, you }, seq, scratch) {
  // A Set or a Map would come back as something else, so it is left out.
  const text = JSON.stringify({ seq, move: you?.moves, scratch }, (_, value) => (value instanceof Set || value instanceof Map ? undefined : value));
  if (!you || text === saved) return;
  saved = text;
  const others = Object.entries(recall("places") ?? {}).filter(([other]) => other !== id);
  remember("places", Object.fromEntries([[id, JSON.parse(text)], ...others].slice(0, GAMES_KEPT)));
}
