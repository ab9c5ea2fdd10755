// What a player can see of a game's chance. Pages call the commitment "the seal", and the nonce "your code".

import { rich, t } from "../lib/language.js";
import { noteFor } from "../lib/notes.js";
import { sentences } from "../lib/words.js";
import { Panel } from "../ui/controls.js";
import { h } from "../ui/h.js";

/** As much of a commitment as a person can compare by eye. @param {string} commitment */
export const sealOf = (commitment) => commitment.slice(0, 8);

/** @param {{ commitment: string }} props */
export const Seal = ({ commitment }) => h("code.seal", null, sealOf(commitment));

/** What chance decides in this game, as a noun. @param {Board} board */
export const drawnIn = ({ drawn }) => ({ dice: t("dice"), deal: t("deal") })[drawn] ?? drawn;

/** `doubted` says that a check has failed. @param {{ game: Api.Game, board: Board, doubted?: boolean, children?: Content }} props */
export function SealPanel({ game, board, doubted, children }) {
  const { commitment, nonces, secret } = game.fairness;
  const note = noteFor(game);
  const drawn = drawnIn(board);
  // What this browser sent comes first: the server's word for it is what is being checked.
  const nonce = game.you && (note?.nonce ?? nonces[game.you.seat]);
  const changed = note && note.commitment !== commitment;
  const explanation = sentences(
    t("Before play, the server chose a secret that fixes the {drawn}. The seal is that secret's fingerprint, so a swap would show.", { drawn }),
    note?.nonce && !changed && !doubted && t("Your random code was mixed in afterwards, so the server could not pick the {drawn}.", { drawn }),
    secret ? t("The secret is now out, and you can check it here.") : t("You can check this when the game is over."),
  );
  return h(
    Panel,
    { title: t("Fair {drawn}", { drawn }) },
    h(
      "dl.sealed",
      null,
      h("dt", null, t("Seal")),
      h("dd", null, h(Seal, { commitment })),
      game.you && [h("dt", null, t("Your code")), h("dd", null, nonce ? h("code.nonce", null, nonce) : t("None was sent."))],
    ),
    changed && h("p.error", null, rich(t("This is not the seal that you were shown before, which was {seal}."), { seal: h(Seal, note) })),
    h("p.quiet.footnote", null, explanation),
    children,
  );
}
