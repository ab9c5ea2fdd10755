import { t } from "../lib/language.js";
import { GameList } from "../tables/game-list.js";
import { loadKinds } from "../tables/kinds.js";
import { h } from "../ui/h.js";
import { useTitle } from "../ui/hooks.js";

export const load = async () => ({ kinds: await loadKinds() });

/** @param {{ kinds: Api.Rules[] }} props */
export default function WatchPage({ kinds }) {
  useTitle(t("Games to watch"));
  return [
    h("h1", null, t("Games to watch")),
    h("div.panel.stack", null, h(GameList, { path: "/games/live", kinds, empty: t("No public game is in progress.") })),
  ];
}
