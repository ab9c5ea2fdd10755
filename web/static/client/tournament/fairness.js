// A tournament's seal, and the check of its record.

import { Findings } from "../game/findings.js";
import { drawnIn, Seal } from "../game/seal.js";
import { get, session } from "../lib/api.js";
import { rich, t } from "../lib/language.js";
import { download } from "../lib/navigation.js";
import { noteForTournament } from "../lib/notes.js";
import { sentences } from "../lib/words.js";
import { Button, Panel } from "../ui/controls.js";
import { h } from "../ui/h.js";
import { useState } from "../vendor/hooks.js";
import { verify } from "./verify.js";

/** @param {{ tournament: Api.Tournament, board: Board | undefined }} props */
export function Fairness({ tournament: { id, fairness, you, round }, board }) {
  const [findings, setFindings] = useState(/** @type {Finding[]} */ ([]));
  const drawn = board ? drawnIn(board) : t("draws");
  const note = noteForTournament(id);
  // What this browser sent comes first: the server's word for it is what is being checked.
  const nonce = you && (note?.nonce ?? you.nonce);
  const changed = note && note.commitment !== fairness.commitment;
  const doubted = changed || findings.some(([verdict]) => verdict === "failed");
  const promise = sentences(
    t("One secret, chosen before anybody joined, fixes the {drawn} of every game together with its players' codes. The seal is its fingerprint.", { drawn }),
    fairness.secret ? t("The secret is now out. Each game's own page checks its draws.") : t("You can check this when all the games are over."),
  );
  const file = `tournament-${id.slice(0, 8)}.json`;
  const record = () => get(`/tournaments/${id}/record`);
  const command = h("code", null, `parlour verify_game ${file}`);
  return h(
    Panel,
    { title: t("Fair {drawn}", { drawn }) },
    h(
      "dl.sealed",
      null,
      h("dt", null, t("Seal")),
      h("dd", null, h(Seal, { commitment: fairness.commitment })),
      nonce ? [h("dt", null, t("Your code")), h("dd", null, h("code.nonce", null, nonce))] : null,
    ),
    changed &&
      h("p.error", null, rich(t("This is not the seal that you were shown before, which was {seal}."), { seal: h(Seal, { commitment: note.commitment }) })),
    !doubted && h("p.quiet.footnote", null, promise),
    fairness.secret !== null &&
      round > 0 && [
        h(
          "div.row",
          null,
          h(Button, { action: async () => setFindings(await verify(await record(), note, session.user()?.id)) }, t("Verify the tournament")),
          h(Button, { action: async () => download(file, await record()) }, t("Download the record")),
        ),
        h(Findings, { findings }),
        h("p.quiet.footnote", null, rich(t("To check it offline, download the record and run {command} on any computer that has Parlour."), { command })),
      ],
  );
}
