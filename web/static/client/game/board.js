// The game's own board, with the taps, keys and focus that every board gets.

import { show } from "../board/dom.js";
import { translatorFor } from "../lib/language.js";
import { present } from "../lib/present.js";
import { h } from "../ui/h.js";
import { useLayoutEffect, useRef } from "../vendor/hooks.js";
import { focusNext, pressShortcut } from "./keys.js";

/** @import { Taps } from "./taps.js" */

/** @param {{ board: Board, scene: Board.Scene, taps: Taps }} props */
export function BoardView({ board, scene, taps }) {
  const ref = useRef(/** @type {HTMLElement | null} */ (null));
  const canAct = scene.actions.length > 0;
  useLayoutEffect(() => {
    show(present(ref.current), board.draw(scene));
    taps.drawn(scene);
  });
  // Once for each move, so that a pause for somebody else's does not take the focus from a choice.
  const focusedFor = useRef(-1);
  useLayoutEffect(() => {
    const move = scene.game.you?.moves ?? -1;
    if (!canAct || focusedFor.current === move) return;
    focusedFor.current = move;
    focusNext(present(ref.current));
  }, [canAct]);
  useLayoutEffect(() => {
    addEventListener("keydown", pressShortcut);
    return () => removeEventListener("keydown", pressShortcut);
  }, []);
  return h("div", { id: "board", ref, lang: translatorFor(scene.game.kind).language, onClickCapture: (/** @type {MouseEvent} */ event) => taps.hear(event) });
}
