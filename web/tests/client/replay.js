// Runs a stored record through a board, with no browser.

import { readFileSync } from "node:fs";
import plain from "../../static/client/game/plain.js";
import { Story } from "../../static/client/game/story.js";
import { verify } from "../../static/client/game/verify.js";
import { seatNames } from "../../static/client/lib/words.js";

// Browsers and Node 20 have these. Node 18 does not.
const onCopy = (change) =>
  function (...details) {
    const copy = [...this];
    change(copy, ...details);
    return copy;
  };
Array.prototype.toSorted ??= onCopy((copy, compare) => copy.sort(compare));
Array.prototype.toSpliced ??= onCopy((copy, ...range) => copy.splice(...range));
Array.prototype.with ??= onCopy((copy, index, value) => copy.splice(index, 1, value));

export const readRecord = (kind) => JSON.parse(readFileSync(new URL(`../../../games/tests/records/${kind}.json`, import.meta.url)));
export const eventsOf = (record, type) => record.log.flatMap((entry) => entry.events).filter((event) => event.type === type);

/** The story as `seat` sees it. A record holds every hand, so the events hidden from that seat are left out. */
export function replay(board, record, seat = 0) {
  const story = new Story({ ...plain, ...board }, { ...record, you: { seat } }, seatNames(record.seats));
  for (const entry of record.log) story.add({ ...entry, events: entry.events.filter((event) => event.visible_to?.includes(seat) ?? true) });
  return story;
}

export const firstMoment = (story, type) => story.moments.find(({ event }) => event.type === type);

/** What the verifier says about the draws. */
export const checkDraws = async (board, record, seat) => (await verify(record, replay(board, record, seat))).at(-1);
export const allMatch = (count) => ["passed", `${count} draws recomputed here, and all match what you were shown.`];
