// The dialog that offers the ways to play one game.

import { howToPlay } from "../game/how-to-play.js";
import { t } from "../lib/language.js";
import { quickMatch, startGame } from "../lib/tables.js";
import { Button } from "../ui/controls.js";
import { openDialog } from "../ui/dialogs.js";
import { h } from "../ui/h.js";

/** How many bots "Play a bot" seats. @param {Api.Rules} rules @param {Board} board */
export const usualBots = (rules, board) => Math.max(board.bots, rules.min_seats - 1);

/** @param {{ name: string, help: string, action(): unknown, primary?: boolean }} props */
const Way = ({ name, help, action, primary }) => h("li", null, h(Button, { look: primary ? ".primary" : "", action }, name), h("small", null, help));

/** @param {Api.Rules} rules @param {Board} board */
export function openWays(rules, board) {
  const usual = { kind: rules.kind, options: board.firstChoice };
  const playBot = () => startGame({ ...usual, bots: Array(usualBots(rules, board)).fill("easy") });
  openDialog(rules.name, (close) => {
    /** @param {"openBotTable" | "openNewTable"} next */
    async function goOn(next) {
      const dialogs = await import("./new-table.js");
      close();
      dialogs[next](rules, board);
    }
    return [
      h("p.quiet", null, rules.summary),
      h(
        "ul.ways",
        null,
        h(Way, { name: t("Play a bot"), help: t("Easy, and right now."), action: playBot, primary: true }),
        h(Way, { name: t("Quick match"), help: t("With anyone who is looking."), action: () => quickMatch(usual) }),
        h(Way, { name: t("Invite…"), help: t("Friends, by name or link."), action: () => goOn("openNewTable") }),
        h(Way, { name: t("Bot options…"), help: t("Pick bots and rules."), action: () => goOn("openBotTable") }),
      ),
      h(
        "div.row.apart",
        null,
        h(Button, { look: ".small", action: () => howToPlay(rules) }, t("How to play")),
        h(Button, { look: ".small", action: close }, t("Close")),
      ),
    ];
  });
}
