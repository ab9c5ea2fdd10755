// The panels beside the board.

import { session } from "../lib/api.js";
import { t } from "../lib/language.js";
import { sentences } from "../lib/words.js";
import { Folding, Panel } from "../ui/controls.js";
import { h } from "../ui/h.js";
import { useModule } from "../ui/hooks.js";
import { useState } from "../vendor/hooks.js";

/** @import { Live } from "./live.js" */

/** The whole log up to a moment, newest first. @param {{ live: Live, at: number }} props */
export function Moves({ live, at }) {
  const { missed, story } = live;
  const lines = story.moments.slice(0, at + 1).map(({ seq, text }, index) => {
    const marks = { missed: missed && index >= missed.from && index <= missed.to };
    return live.told(index) && h("li", { key: index, class: marks }, story.undone.has(seq) ? h("s", null, text) : text);
  });
  return h(Panel, { title: t("Moves") }, h("ol.log", { tabindex: 0, "aria-label": t("Newest first") }, lines.filter(Boolean).reverse()));
}

/** @param {{ game: Api.Game, rules: Api.Rules, board: Board }} props */
export const Rules = ({ game, rules, board }) =>
  h(Folding, { title: t("Rules"), open: game.status === "active" }, h("p", null, sentences(rules.summary, ...board.terms(game.options))));

/** @param {{ game: Api.Game, names: string[] }} props */
export function Opponents({ game, names }) {
  const [opened, setOpened] = useState(false);
  const conduct = useModule(() => import("../ui/conduct.js"), opened);
  const me = session.user();
  const rows = game.seats.flatMap(({ seat, user }) =>
    me && user && !user.deleted && user.id !== me.id
      ? h("li", { key: seat }, h("span.name", null, names[seat]), conduct && h(conduct.Conduct, { user, game: game.id }))
      : [],
  );
  return rows.length > 0 && h(Folding, { title: t("Report or block"), onOpen: () => setOpened(true) }, h("ul.rows", null, rows));
}
