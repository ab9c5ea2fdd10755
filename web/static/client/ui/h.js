import { h as createElement } from "../vendor/preact.js";

/** @import { ComponentType, VNode } from "../vendor/preact.js" */

/**
 * @typedef {((tag: string, props?: Props | null, ...children: Content[]) => VNode) &
 *   (<Own>(component: ComponentType<Own>, props?: (Omit<Own, "children"> & { key?: string | number }) | null, ...children: Content[]) => VNode)} H
 */

/** @param {string | ComponentType<Props>} type @param {Props | null} props @param {Content[]} children */
function withClasses(type, props, ...children) {
  if (typeof type !== "string") return createElement(type, props, ...children);
  const [name, ...classes] = type.split(".");
  const switches = props?.class ?? {};
  classes.push(...Object.keys(switches).filter((on) => switches[on]));
  return createElement(name, { ...props, class: classes.join(" ") || undefined }, ...children);
}

/** Preact's `h`, with a shorthand for classes: `h("p.quiet", { class: { urgent }, onClick }, "Text")`. */
export const h = /** @type {H} */ (withClasses);
