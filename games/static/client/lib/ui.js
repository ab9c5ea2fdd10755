// Controls and messages that every page uses.

import { h, show } from "./dom.js";

let toastTimer;

export function toast(text) {
  const box = document.querySelector("#toast");
  show(box, h("p", null, text));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => show(box), 7000);
}

/** Reads a sentence out to screen readers. */
export function announce(text) {
  const region = document.querySelector("#announcer");
  region.append(h("p", null, text));
  while (region.children.length > 10) region.firstChild.remove();
}

export function showConnection(connected) {
  const banner = document.querySelector("#connection");
  show(banner, !connected && h("p", null, "Connection lost. Reconnecting…"));
}

export function setTitle(title) {
  document.title = `${title} · Parlour`;
}

/** Runs the action once at a time for each control, and shows its error. */
async function attempt(control, action, report = toast) {
  if (control.working) return;
  control.working = true;
  try {
    await action();
  } catch (error) {
    report(error.message);
  } finally {
    control.working = false;
  }
}

/**
 * A button that ignores the second half of a double click. With no action it is off, but stays
 * focusable, so that a keyboard keeps its place between turns.
 */
export function button(style, action, attributes, ...children) {
  const onclick = (event) => action && event.detail < 2 && attempt(event.currentTarget, action);
  const onkeydown = (event) => event.repeat && event.key === "Enter" && event.preventDefault();
  const all = { type: "button", "aria-disabled": !action, onclick, onkeydown, ...attributes };
  return h(`button${style}`, all, children);
}

export function field(label, control, help) {
  return h("label.field", null, h("span", null, label), control, help && h("small", null, help));
}

export function select(attributes, choices, chosen) {
  const options = choices.map(([value, text]) => h("option", { value, selected: value === chosen }, text));
  return h("select", attributes, options);
}

/** `submit` gets the fields by name. The server's sentence appears in the form if it fails. */
export function form(submit, ...children) {
  function onsubmit(event) {
    event.preventDefault();
    const node = event.currentTarget;
    const report = (text) => show(node.querySelector(".error"), text);
    report(null);
    attempt(node, () => submit(Object.fromEntries(new FormData(node))), report);
  }
  return h("form.stack", { onsubmit }, children, h("p.error", { role: "alert" }));
}

/** Opens a modal dialog. `content` is given the function that closes it. */
export function dialog(title, content) {
  const node = h("dialog.stack", { "aria-label": title, onclose: () => node.remove() });
  node.append(h("h2", null, title), content(() => node.close()));
  document.body.append(node);
  node.showModal();
}

export function confirmThen(question, consequence, yes, action) {
  dialog(question, (close) =>
    form(
      async () => (await action(), close()),
      h("p", null, consequence),
      h("div.row", null, button("", close, null, "Go back"), h("button.danger", null, yes)),
    ),
  );
}

export function panel(title, ...children) {
  return h("section.panel.stack", { "aria-label": title }, h("h2", null, title), children);
}

export function download(name, data) {
  const href = URL.createObjectURL(new Blob([JSON.stringify(data)], { type: "application/json" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

/** Goes to another page, and never returns, so that the control that asked stays busy. */
export function go(path, { replace = false } = {}) {
  location[replace ? "replace" : "assign"](path);
  return new Promise(() => {});
}
