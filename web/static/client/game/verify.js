// Recomputes every draw of a finished game, trusting nothing from the server. See docs/fairness.md.

import { hex } from "../lib/api.js";
import { t, tn } from "../lib/language.js";
import { present } from "../lib/present.js";
import { hmac, sha256 } from "../lib/sha256.js";

import { sentences } from "../lib/words.js";
import { sealOf } from "./seal.js";

export { sealOf };

/** @import { Story } from "./story.js" */

/** @param {string} digits */
export const bytesOf = (digits) => Uint8Array.from(digits.match(/../g) ?? [], (pair) => parseInt(pair, 16));
/** @param {unknown} a @param {unknown} b */
export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

export class Draw {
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

/** @param {Note | undefined} note @param {string} commitment @returns {Finding} */
function seenEarlier(note, commitment) {
  if (!note) return ["unknown", t("This browser did not see the game before it ended, so it has no seal to compare.")];
  const seal = sealOf(note.commitment);
  return finding(
    note.commitment === commitment,
    t("This browser saw the same seal, {seal}, before the game ended.", { seal }),
    t("The seal is not the one that this browser saw earlier, {seal}.", { seal }),
  );
}

/** @param {Note} note @param {string[]} nonces @param {number | null} seat @returns {Finding} */
function ownCode(note, nonces, seat) {
  if (note.nonce && seat !== null) {
    return finding(nonces[seat] === note.nonce, t("Your random code went into every draw, so the server could not pick them."), t("Your code was not used."));
  }
  const reason = note.quick ? t("Quick match seats you before you can see the seal, so you sent no code.") : t("This browser sent no code.");
  return ["unknown", sentences(reason, t("The draws were fixed before play, but the server could have picked them."))];
}

/**
 * The draws checked are those that this page showed.
 * @param {Api.Game} game @param {Story} story @param {Note | undefined} note @returns {Promise<Finding[]>}
 */
export async function verify(game, story, note) {
  const { commitment, nonces } = game.fairness;
  const secret = bytesOf(present(game.fairness.secret));
  const digest = hex(sha256(secret));
  const seal = sealOf(digest);
  const findings = [
    finding(
      digest === commitment,
      t("The revealed secret has the seal {seal}, as promised.", { seal }),
      t("The revealed secret does not match the seal. Its own is {seal}.", { seal }),
    ),
    seenEarlier(note, commitment),
  ];
  if (findings.some(([verdict]) => verdict === "failed")) return [...findings, ["failed", t("So the server could have picked every draw.")]];
  if (note) findings.push(ownCode(note, nonces, story.viewer));
  if (!story.board.draws) return [...findings, ["unknown", t("This page does not know this game's draws, so check its record as described below.")]];

  const key = hmac(secret, nonces.join(","));
  const events = story.standing.flatMap((entry) => entry.events);
  let count = 0;
  for await (const [event, shown, due] of story.board.draws(events, (label) => new Draw(key, label), game)) {
    if (!same(shown, due)) {
      const move = story.entries.findIndex((entry) => entry.events.includes(event));
      return [...findings, ["failed", t("Move {move} showed {shown}, but the secret gives {due}.", { move, shown, due })]];
    }
    count += 1;
  }
  const matched = tn(
    "{count} draw recomputed here, and it matches what you were shown.",
    "{count} draws recomputed here, and all match what you were shown.",
    count,
  );
  return [...findings, ["passed", matched]];
}
