// Recomputes every draw of a finished game, trusting nothing from the server. See docs/fairness.md.

import { hex } from "../lib/api.js";
import { plural } from "../lib/old-words.js";
import { present } from "../lib/present.js";
import { hmac, sha256 } from "../lib/sha256.js";

/** @import { Story } from "./story.js" */

/** @param {string} digits */
export const bytesOf = (digits) => Uint8Array.from(digits.match(/../g) ?? [], (pair) => parseInt(pair, 16));
/** @param {unknown} a @param {unknown} b */
export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** As much of a commitment as a person can compare by eye. @param {string} commitment */
export const sealOf = (commitment) => commitment.slice(0, 8);

class Draw {
  /** @type {number[]} */
  #bytes = [];
  #block = 0;

  /** @param {Uint8Array} key @param {string} label */
  constructor(key, label) {
    this.key = key;
    this.label = label;
  }

  /** @param {number} n */
  async below(n) {
    let range = 256;
    while (range < n) range *= 256;
    for (;;) {
      let value = 0;
      for (let size = 1; size < range; size *= 256) value = value * 256 + this.#byte();
      if (value < range - (range % n)) return value % n;
    }
  }

  #byte() {
    if (!this.#bytes.length) this.#bytes = [...hmac(this.key, `${this.label}:${this.#block++}`)];
    return present(this.#bytes.shift());
  }

  /** @param {number} count */
  async dice(count) {
    const faces = [];
    while (faces.length < count) faces.push((await this.below(6)) + 1);
    return faces;
  }

  /** @template Card @param {Card[]} cards */
  async shuffled(cards) {
    const deck = [...cards];
    for (let i = deck.length - 1; i > 0; i--) {
      const j = await this.below(i + 1);
      [deck[i], deck[j]] = [deck[j], deck[i]];
    }
    return deck;
  }
}

/** @param {boolean} passed @param {string} good @param {string} bad @returns {Finding} */
export const finding = (passed, good, bad) => (passed ? ["passed", good] : ["failed", bad]);

/** @param {Note | undefined} note @param {Api.Fairness} fairness @param {number | null} seat @returns {Finding[]} */
function earlierKnowledge(note, { commitment, nonces }, seat) {
  if (!note) return [["unknown", "This browser did not see the game before it ended, so it has no seal to compare."]];
  const findings = [
    finding(
      note.commitment === commitment,
      `This browser saw the same seal, ${sealOf(commitment)}, before the game ended.`,
      `The seal is not the one that this browser saw earlier, ${sealOf(note.commitment)}.`,
    ),
  ];
  if (note.nonce && seat !== null) {
    return [
      ...findings,
      finding(nonces[seat] === note.nonce, "Your random code went into every draw, so the server could not pick them.", "Your code was not used."),
    ];
  }
  const reason = note.quick ? "Quick match seats you before you can see the seal, so you sent no code." : "This browser sent no code.";
  return [...findings, ["unknown", `${reason} The draws were fixed before play, but the server could have picked them.`]];
}

/**
 * The draws checked are those that this page showed.
 * @param {Api.Game} game @param {Story} story @param {Note | undefined} note @returns {Promise<Finding[]>}
 */
export async function verify(game, story, note) {
  const { commitment, nonces } = game.fairness;
  const secret = bytesOf(present(game.fairness.secret));
  const digest = hex(sha256(secret));
  const findings = [
    finding(
      digest === commitment,
      `The revealed secret has the seal ${sealOf(digest)}, as promised.`,
      `The revealed secret does not match the seal. Its own is ${sealOf(digest)}.`,
    ),
    ...earlierKnowledge(note, game.fairness, story.viewer),
  ];
  if (!story.board.draws) return [...findings, ["unknown", "This page does not know this game's draws. Download the record, and run verify_game."]];

  const key = hmac(secret, nonces.join(","));
  const events = story.moments.map((moment) => moment.event);
  let count = 0;
  for await (const [event, shown, due] of story.board.draws(events, (label) => new Draw(key, label), game)) {
    const { seq } = story.moments[events.indexOf(event)];
    if (!same(shown, due)) return [...findings, ["failed", `Move ${seq} showed ${shown}, but the secret gives ${due}.`]];
    count += 1;
  }
  return [...findings, ["passed", `${plural(count, "draw")} recomputed here, and all match what you were shown.`]];
}
