import { show } from "../board/dom.js";
import { present } from "../lib/present.js";
import { useLayoutEffect, useRef } from "../vendor/hooks.js";
import { h } from "./h.js";

/** Holds what a board drew, which is plain elements and not components. @param {{ tag?: string, attributes?: Props, content: () => Child }} props */
export function Drawn({ tag = "div", attributes, content }) {
  const ref = useRef(/** @type {Element | null} */ (null));
  useLayoutEffect(() => show(present(ref.current), content()));
  return h(tag, { ...attributes, ref });
}
