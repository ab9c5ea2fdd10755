import { get } from "../../lib/api.js";
import { rich, t } from "../../lib/language.js";
import { download } from "../../lib/navigation.js";
import { noteFor } from "../../lib/notes.js";
import { Button } from "../../ui/controls.js";
import { h } from "../../ui/h.js";
import { useState } from "../../vendor/hooks.js";
import { Findings } from "../findings.js";
import { drawnIn, SealPanel } from "../seal.js";
import { verify } from "../verify.js";

/** @import { Story } from "../story.js" */

/** The seal of a finished game, with the ways to check it. @param {{ game: Api.Game, story: Story }} props */
export function Fairness({ game, story }) {
  const [findings, setFindings] = useState(/** @type {Finding[]} */ ([]));
  const check = async () => setFindings(await verify(game, story, noteFor(game)));
  const save = async () => download(`${game.kind}-${game.id}.json`, await get(`/games/${game.id}/record`));
  const command = h("code", null, "parlour verify_game FILE");
  return h(
    SealPanel,
    { game, board: story.board, doubted: findings.some(([verdict]) => verdict === "failed") },
    h(
      "div.row",
      null,
      h(Button, { action: check }, t("Verify the {drawn}", { drawn: drawnIn(story.board) })),
      h(Button, { action: save }, t("Download the record")),
    ),
    h(Findings, { findings }),
    h("p.quiet.footnote", null, rich(t("To check it offline, download the record, install Parlour on any computer, and run {command}."), { command })),
  );
}
