import { get, session } from "../lib/api.js";
import { h, show } from "../lib/dom.js";
import { gameList } from "../lib/game-list.js";
import { setTitle } from "../lib/ui.js";

/** @param {HTMLElement} main */
export default async function historyPage(main) {
  const kinds = (await get("/rules")).results.reverse();
  const player = session.user();
  const list = player
    ? gameList("/games", kinds, { player, empty: "Your games will appear here." })
    : h("a", { href: "/account?next=/history" }, "Sign in to see your games");
  setTitle("Your games");
  show(main, h("h1", null, "Your games"), h("div.panel.stack", null, list));
}
