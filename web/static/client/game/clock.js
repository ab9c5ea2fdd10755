// A game's clock, and the warning before it runs out.

import { serverNow } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { duration } from "../lib/old-words.js";
import { chime } from "../lib/sound.js";
import { announce } from "../lib/ui.js";

const SHORT_SECONDS = 3600;
/** By game, the deadline that was last warned of. @type {Map<string, string>} */
const warned = new Map();

/** @param {{ turn_seconds: number | null }} terms */
export const isShort = ({ turn_seconds }) => turn_seconds !== null && turn_seconds <= SHORT_SECONDS;
/** @param {Api.Game} game */
export const ownDeadline = ({ seats, you }) => (you ? seats[you.seat].deadline : null);
/** @param {string} deadline */
const secondsTo = (deadline) => (Date.parse(deadline) - serverNow()) / 1000;

/** The last quarter of a clock is low. A quarter of a very short one would be too late. @param {Api.Game} game @param {string} deadline */
function isLow({ turn_seconds }, deadline) {
  const whole = turn_seconds ?? 0;
  return secondsTo(deadline) <= Math.max(whole / 4, Math.min(whole / 2, 10));
}

/** Your own clock if it runs, or else the next to run out. @param {Api.Game} game */
export function drawClock(game) {
  const own = ownDeadline(game);
  const deadline = own ?? game.seats.flatMap((seat) => seat.deadline ?? []).sort()[0];
  if (!deadline) return null;
  return h("span.clock", { role: "timer", class: { own, low: isLow(game, deadline) } }, duration(secondsTo(deadline)), h("small", null, " left"));
}

/** Warns once for each deadline of yours. @param {Api.Game} game @param {string} name */
export function warnIfLow(game, name) {
  const deadline = ownDeadline(game);
  if (!deadline || !isLow(game, deadline) || warned.get(game.id) === deadline) return;
  warned.set(game.id, deadline);
  announce(`${duration(secondsTo(deadline))} left for your move in ${name}.`);
  if (isShort(game)) chime("hurry");
}
