// A game's clock, and the warning before it runs out.

import { serverNow } from "../lib/api.js";
import { rich, t } from "../lib/language.js";
import { announce, connected } from "../lib/messages.js";
import { chime } from "../lib/sound.js";
import { countdown, duration } from "../lib/words.js";
import { h } from "../ui/h.js";
import { useInterval, useRedraw, useStore } from "../ui/hooks.js";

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

/**
 * Your own clock if it runs, or else the next to run out.
 * The server gives back the time that it was away, so while it cannot be reached the time left is not known.
 * @param {{ game: Api.Game }} props
 */
export function Clock({ game }) {
  const own = ownDeadline(game);
  const deadline = own ?? game.seats.flatMap((seat) => seat.deadline ?? []).sort()[0];
  const known = useStore(connected);
  useInterval(useRedraw(), Boolean(deadline) && 1000);
  if (!deadline) return null;
  const time = known ? countdown(secondsTo(deadline)) : "–:––";
  const parts = rich(t("{time} left"), { time: h("b", null, time) }).map((part) => (typeof part === "string" ? h("small", null, part) : part));
  return h("span.clock", { role: "timer", class: { own, low: known && isLow(game, deadline) } }, parts);
}

/** Warns once for each deadline of yours. @param {Api.Game} game @param {string} name */
export function warnIfLow(game, name) {
  const deadline = ownDeadline(game);
  if (!deadline || !connected.value || !isLow(game, deadline) || warned.get(game.id) === deadline) return;
  warned.set(game.id, deadline);
  announce(t("{time} left for your move in {game}.", { time: duration(Math.max(0, secondsTo(deadline))), game: name }));
  if (isShort(game)) chime("hurry");
}
