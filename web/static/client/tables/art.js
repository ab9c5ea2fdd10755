import { Drawn } from "../ui/drawn.js";
import { h } from "../ui/h.js";

/** A game's picture. @param {{ board: Board }} props */
export const Art = ({ board }) => h(Drawn, { tag: "div.felt.art", attributes: { "aria-hidden": true }, content: () => board.art() });
