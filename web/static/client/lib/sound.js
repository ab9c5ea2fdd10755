// The chimes, and the switch that mutes them in every tab.

import { recall, remember } from "./storage.js";

const TUNES = { call: [660, 880], hurry: [988, 988, 988] };
const NOTE_SECONDS = 0.16;

/** @type {AudioContext | undefined} */
let audio;

export const muted = () => recall("muted") === true;
/** @param {boolean} value */
export const mute = (value) => remember("muted", value);

/** @param {keyof TUNES} tune */
export async function chime(tune) {
  if (muted()) return;
  audio ??= new AudioContext();
  const asked = Date.now();
  // A browser holds sound back until the site is touched, and by then this chime would mislead.
  await audio.resume().catch(() => {});
  if (Date.now() - asked > 2000) return;
  for (const [index, frequency] of TUNES[tune].entries()) {
    const start = audio.currentTime + index * NOTE_SECONDS;
    const note = new OscillatorNode(audio, { frequency });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.2, start).exponentialRampToValueAtTime(0.001, start + 2 * NOTE_SECONDS);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(start + 2 * NOTE_SECONDS);
  }
}
