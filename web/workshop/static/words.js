// What the workshop calls seats and steps. It counts seats from 0, as the rules do.

import { plainly } from "../../static/client/game/plain.js";

/** @param {number | null} seat */
export const viewerName = (seat) => (seat === null ? "Spectator" : `Seat ${seat}`);

/** @param {number} seq */
export const entryName = (seq) => (seq ? `move ${seq}` : "the start");

/** Who made a step, and what it was. @param {Workshop.Step} step @returns {[string, string]} */
export function stepWords(step) {
  switch (step.type) {
    case "play":
      return [viewerName(step.seat), plainly(step.action).replaceAll('"', "")];
    case "bot":
      return [viewerName(step.seat), "a bot's move"];
    case "withdraw":
      return [step.seats.map(viewerName).join(", "), step.reason.replaceAll("_", " ")];
    case "end":
      return ["The end", step.reason.replaceAll("_", " ")];
    default:
      return [viewerName(step.seat), step.type];
  }
}
