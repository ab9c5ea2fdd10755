// The game's own board, with the taps, keys and focus that every board gets.

import { show } from "../board/dom.js";
import { translatorFor } from "../lib/language.js";
import { present } from "../lib/present.js";
import { h } from "../ui/h.js";
import { part } from "../ui/layout.js";
import { useLayoutEffect, useRef } from "../vendor/hooks.js";
import { focusNext, pressShortcut } from "./keys.js";

/** @import { Taps } from "./taps.js" */

/** @param {{ board: Board, scene: Board.Scene, taps: Taps }} props */
export function BoardView({ board, scene, taps }) {
  const ref = useRef(/** @type {HTMLElement | null} */ (null));
  const canAct = scene.actions.length > 0;
  useLayoutEffect(() => {
    const node = present(ref.current);
    const hadFocus = node.contains(document.activeElement);
    show(node, board.draw(scene));
    // If the focused control is gone, the focus goes to just above the board.
    if (hadFocus && document.activeElement === document.body) part("status").focus();
    taps.drawn(scene);
  });
  useLayoutEffect(() => void (canAct && focusNext(present(ref.current))), [canAct]);
  useLayoutEffect(() => {
    addEventListener("keydown", pressShortcut);
    return () => removeEventListener("keydown", pressShortcut);
  }, []);
  return h("div", { id: "board", ref, lang: translatorFor(scene.game.kind).language, onClickCapture: (/** @type {MouseEvent} */ event) => taps.hear(event) });
}
