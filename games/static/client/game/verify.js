// Recomputes every draw of a finished game, trusting nothing from the server. See docs/fairness.md.

import { hex } from "../lib/api.js";
import { present } from "../lib/present.js";
import { plural } from "../lib/words.js";

/** @import { Story } from "./story.js" */

/** @param {string} text */
const utf8 = (text) => new TextEncoder().encode(text);
/** @param {string} digits */
const bytesOf = (digits) => Uint8Array.from(digits.match(/../g) ?? [], (pair) => parseInt(pair, 16));
/** @param {unknown} a @param {unknown} b */
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** @param {BufferSource} key @param {string} text */
async function hmac(key, text) {
  const usable = await crypto.subtle.importKey("raw", key, { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  return new Uint8Array(await crypto.subtle.sign("HMAC", usable, utf8(text)));
}

class Draw {
  /** @type {number[]} */
  #bytes = [];
  #block = 0;

  /** @param {BufferSource} key @param {string} label */
  constructor(key, label) {
    this.key = key;
    this.label = label;
  }

  /** @param {number} n */
  async below(n) {
    for (;;) {
      if (!this.#bytes.length) this.#bytes = [...(await hmac(this.key, `${this.label}:${this.#block++}`))];
      const byte = present(this.#bytes.shift());
      if (byte < 256 - (256 % n)) return byte % n;
    }
  }

  /** @param {number} count */
  async dice(count) {
    const faces = [];
    while (faces.length < count) faces.push((await this.below(6)) + 1);
    return faces;
  }

  /** @template Card @param {Card[]} deck */
  async shuffled(deck) {
    for (let i = deck.length - 1; i > 0; i--) {
      const j = await this.below(i + 1);
      [deck[i], deck[j]] = [deck[j], deck[i]];
    }
    return deck;
  }
}

/** @param {boolean} passed @param {string} good @param {string} bad @returns {Finding} */
const finding = (passed, good, bad) => (passed ? ["passed", good] : ["failed", bad]);

/** @param {Note | undefined} note @param {Api.Fairness} fairness @param {number | null} seat @returns {Finding[]} */
function earlierKnowledge(note, { commitment, nonces }, seat) {
  if (!note) return [["unknown", "This browser did not see the game before it ended, so it has no commitment to compare."]];
  const findings = [
    finding(
      note.commitment === commitment,
      "The commitment is the one that this browser saw earlier.",
      "The commitment is not the one that this browser saw earlier.",
    ),
  ];
  if (note.nonce && seat !== null) {
    return [
      ...findings,
      finding(nonces[seat] === note.nonce, "Your random nonce went into every draw, so the server could not pick them.", "Your nonce was not used."),
    ];
  }
  const reason = note.quick ? "Quick match seats you before you can see the commitment, so you sent no nonce." : "This browser sent no nonce.";
  return [...findings, ["unknown", `${reason} The draws were fixed before play, but the server could have picked them.`]];
}

/**
 * The draws checked are those that this page showed.
 * @param {Api.Game} game @param {Story} story @param {Note | undefined} note @returns {Promise<Finding[]>}
 */
export async function verify(game, story, note) {
  if (!crypto.subtle) return [["unknown", "A browser can only check this over HTTPS or on localhost. Download the record, and run verify_game."]];
  const { commitment, nonces } = game.fairness;
  const secret = bytesOf(present(game.fairness.secret));
  const digest = hex(new Uint8Array(await crypto.subtle.digest("SHA-256", secret)));
  const findings = [
    finding(digest === commitment, "The revealed secret matches the commitment.", "The revealed secret does not match the commitment."),
    ...earlierKnowledge(note, game.fairness, story.viewer),
  ];
  if (!story.board.draws) return [...findings, ["unknown", "This page does not know this game's draws. Download the record, and run verify_game."]];

  const key = await hmac(secret, nonces.join(","));
  const events = story.moments.map((moment) => moment.event);
  let count = 0;
  for await (const [event, shown, due] of story.board.draws(events, (label) => new Draw(key, label), game)) {
    const { seq } = story.moments[events.indexOf(event)];
    if (!same(shown, due)) return [...findings, ["failed", `Move ${seq} showed ${shown}, but the secret gives ${due}.`]];
    count += 1;
  }
  return [...findings, ["passed", `${plural(count, "draw")} recomputed here, and all match what you were shown.`]];
}
