import { get } from "../lib/api.js";
import { h, show } from "../lib/dom.js";
import { gameList } from "../lib/game-list.js";
import { setTitle } from "../lib/ui.js";

/** @param {HTMLElement} main */
export default async function watchPage(main) {
  const kinds = (await get("/rules")).results.reverse();
  setTitle("Games to watch");
  show(main, h("h1", null, "Games to watch"), h("div.panel.stack", null, gameList("/games/live", kinds, { empty: "No public game is in progress." })));
}
