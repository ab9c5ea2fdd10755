import { session } from "../lib/api.js";
import { t } from "../lib/language.js";
import { signInPath } from "../lib/navigation.js";
import { GameList } from "../tables/game-list.js";
import { loadKinds } from "../tables/kinds.js";
import { h } from "../ui/h.js";
import { useTitle } from "../ui/hooks.js";

export const load = async () => ({ kinds: await loadKinds() });

/** @param {{ kinds: Api.Rules[] }} props */
export default function HistoryPage({ kinds }) {
  useTitle(t("Your games"));
  const player = session.user();
  const games = player
    ? h(GameList, { path: "/games", kinds, player, empty: t("Your games will appear here.") })
    : h("a", { href: signInPath() }, t("Sign in to see your games"));
  return [h("h1", null, t("Your games")), h("div.panel.stack", null, games)];
}
