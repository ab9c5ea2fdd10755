// Boards are made of plain elements, which the page patches in place. Strings only ever become text nodes, never markup.

const SVG_TAGS = new Set(["svg", "g", "path", "circle", "rect", "line", "polyline", "text", "title"]);
/** Each element's handlers, so that `show` can move them to the element that it reuses. @type {WeakMap<Element, Handlers>} */
const handlersOf = new WeakMap();

/**
 * Makes an element, as in `h("p.quiet", { class: { urgent }, onclick }, "Text")`.
 * @template {string} Tag @param {Tag} tag @param {Attributes | null} [attributes] @param {Child[]} children
 */
export function h(tag, attributes, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = SVG_TAGS.has(name) ? document.createElementNS("http://www.w3.org/2000/svg", name) : document.createElement(name);
  const { class: switches = {}, ...others } = attributes ?? {};
  /** @type {Handlers} */
  const handlers = {};
  for (const [key, value] of Object.entries(others)) {
    // Wrapped, because a handler that happened to return false would cancel its event.
    if (key.startsWith("on")) handlers[key] = (event) => void (/** @type {Handlers[string]} */ (value)(event));
    else if (key.startsWith("aria-") && value != null) node.setAttribute(key, String(value));
    else if (value != null && value !== false) node.setAttribute(key, value === true ? "" : String(value));
  }
  setHandlers(node, handlers);
  classes.push(...Object.keys(switches).filter((on) => switches[on]));
  if (classes.length) node.setAttribute("class", classes.join(" "));
  node.append(...nodes(children));
  return /** @type {ElementFor<Tag>} */ (node);
}

/** @param {Element} node @param {Handlers} handlers */
function setHandlers(node, handlers = {}) {
  for (const key in { ...handlersOf.get(node), ...handlers }) Reflect.set(node, key, handlers[key] ?? null);
  handlersOf.set(node, handlers);
}

/** @param {Child} child @returns {Node[]} */
function nodes(child) {
  if (Array.isArray(child)) return child.flatMap(nodes);
  if (child == null || child === false) return [];
  return [child instanceof Node ? child : document.createTextNode(String(child))];
}

/** @param {Node} node */
const keyOf = (node) => (node instanceof Element ? node.getAttribute("data-key") : null);

/**
 * Makes `parent` hold these children, reusing the nodes that it has. Focus and a click in progress
 * then survive an update. A node whose `data-key` changed is replaced, which restarts its animation.
 * @param {Element} parent @param {Child[]} children
 */
export function show(parent, ...children) {
  const wanted = nodes(children);
  wanted.forEach((next, index) => {
    const old = parent.childNodes[index];
    if (!old) parent.append(next);
    else if (old.nodeName !== next.nodeName || keyOf(old) !== keyOf(next)) old.replaceWith(next);
    else if (old instanceof Element && next instanceof Element) update(old, next);
    else if (old.nodeValue !== next.nodeValue) old.nodeValue = next.nodeValue;
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild?.remove();
}

/** @param {Element} old @param {Element} next */
function update(old, next) {
  for (const { name } of [...old.attributes]) {
    if (!next.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of next.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  setHandlers(old, handlersOf.get(next));
  if (old instanceof HTMLInputElement && old.type === "range") old.value = next.getAttribute("value") ?? "";
  show(old, [...next.childNodes]);
}
