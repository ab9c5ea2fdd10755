// Building and updating the page. Strings only ever become text nodes, never markup.

const SVG_TAGS = new Set(["svg", "g", "path", "circle", "rect", "line", "polyline", "text", "title"]);

export function h(tag, attributes, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = SVG_TAGS.has(name)
    ? document.createElementNS("http://www.w3.org/2000/svg", name)
    : document.createElement(name);
  node.handlers = {};
  for (const [key, value] of Object.entries(attributes ?? {})) {
    // Wrapped, because a handler that happened to return false would cancel its event.
    if (key.startsWith("on")) node[key] = node.handlers[key] = (event) => void value(event);
    else if (key === "class") classes.push(...Object.keys(value).filter((on) => value[on]));
    else if (key.startsWith("aria-") && value != null) node.setAttribute(key, value);
    else if (value != null && value !== false) node.setAttribute(key, value === true ? "" : value);
  }
  if (classes.length) node.setAttribute("class", classes.join(" "));
  node.append(...nodes(children));
  return node;
}

function nodes(children) {
  return children
    .flat(Infinity)
    .filter((child) => child != null && child !== false)
    .map((child) => (child instanceof Node ? child : document.createTextNode(child)));
}

/**
 * Makes `parent` hold these children, reusing the nodes that it has. Focus and a click in progress
 * then survive an update. A node whose `data-key` changed is replaced, which restarts its animation.
 */
export function show(parent, ...children) {
  const wanted = nodes(children);
  wanted.forEach((next, index) => {
    const old = parent.childNodes[index];
    if (!old) parent.append(next);
    else if (old.nodeName !== next.nodeName || old.dataset?.key !== next.dataset?.key) old.replaceWith(next);
    else if (old.nodeType === Node.TEXT_NODE) old.data === next.data || (old.data = next.data);
    else update(old, next);
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

function update(old, next) {
  for (const { name } of [...old.attributes]) {
    if (!next.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of next.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  for (const key in { ...old.handlers, ...next.handlers }) old[key] = next.handlers[key] ?? null;
  old.handlers = next.handlers;
  if (old.type === "range") old.value = next.getAttribute("value");
  show(old, [...next.childNodes]);
}
