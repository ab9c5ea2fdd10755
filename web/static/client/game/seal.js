// What a player can see of a game's chance. Pages call the commitment "the seal", and the nonce "your code".

import { h } from "../lib/dom.js";
import { noteFor } from "../lib/tables.js";
import { panel } from "../lib/ui.js";
import { sealOf } from "./verify.js";

/** @param {string} commitment */
export const seal = (commitment) => h("code.seal", null, sealOf(commitment));

const MARKS = { passed: "✓", failed: "✗", unknown: "?" };

/** @param {Finding[]} findings */
export function drawFindings(findings) {
  /** @param {Finding} finding */
  const line = ([verdict, text]) => h(`li.${verdict}`, null, h("b", { role: "img", "aria-label": verdict }, MARKS[verdict]), text);
  return h("ul.findings", { "aria-live": "polite" }, findings.map(line));
}

/** @param {Api.Game} game @param {Board} board @param {Child[]} more */
export function sealPanel(game, { drawn }, ...more) {
  const { commitment, nonces, secret } = game.fairness;
  const note = noteFor(game);
  // What this browser sent comes first: the server's word for it is what is being checked.
  const nonce = game.you && (note?.nonce ?? nonces[game.you.seat]);
  const changed = note && note.commitment !== commitment;
  return panel(
    `Fair ${drawn}`,
    h(
      "dl.sealed",
      null,
      h("dt", null, "Seal"),
      h("dd", null, seal(commitment)),
      game.you && [h("dt", null, "Your code"), h("dd", null, nonce ? h("code.nonce", null, nonce) : "None was sent.")],
    ),
    changed && h("p.error", null, "This is not the seal that you were shown before, which was ", seal(note.commitment), "."),
    h(
      "p.quiet.footnote",
      null,
      `Before play, the server chose a secret that fixes the ${drawn}. The seal is that secret's fingerprint, so a swap would show. `,
      note?.nonce && `Your random code was mixed in afterwards, so the server could not pick the ${drawn}. `,
      secret ? "The secret is now out, and you can check it here." : "You can check this when the game is over.",
    ),
    more,
  );
}
