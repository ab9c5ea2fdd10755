import { h as createElement } from "../vendor/preact.js";

/** @import { ComponentType, VNode } from "../vendor/preact.js" */

/** @overload @param {string} tag @param {Props | null} [props] @param {...Content} children @returns {VNode} */
/** @template Own @overload @param {ComponentType<Own>} component @param {(Omit<Own, "children"> & { key?: string | number }) | null} [props] @param {...Content} children @returns {VNode} */
/**
 * Preact's `h`, with a shorthand for classes: `h("p.quiet", { class: { urgent }, onClick }, "Text")`.
 * @param {unknown} type @param {Props | null} [props] @param {Content[]} children @returns {unknown}
 */
export function h(type, props, ...children) {
  if (typeof type !== "string") return createElement(/** @type {ComponentType} */ (type), props ?? null, ...children);
  const [name, ...classes] = type.split(".");
  const switches = props?.class ?? {};
  classes.push(...Object.keys(switches).filter((on) => switches[on]));
  return createElement(name, { ...props, class: classes.join(" ") || undefined }, ...children);
}
