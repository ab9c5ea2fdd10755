// TRANSITIONAL
import { find, h, show } from "./dom.js";
import { title, toast, waitingCount } from "./messages.js";

export { announce, showConnection, toast } from "./messages.js";

/** The controls whose action is still running. @type {WeakSet<Element>} */
const busy = new WeakSet();

export const setTitle = (/** @type {string} */ text) => title.set(text);
export const setCount = (/** @type {number} */ n) => waitingCount.set(n);

/** Runs the action once at a time for each control, and shows its error. @param {Element} control @param {() => unknown} action */
async function attempt(control, action, report = toast) {
  if (busy.has(control)) return;
  busy.add(control);
  try {
    await action();
  } catch (error) {
    report(/** @type {Error} */ (error).message);
  } finally {
    busy.delete(control);
  }
}

/**
 * A button that ignores the second half of a double click. With no action it is off, but stays
 * focusable, so that a keyboard keeps its place between turns.
 * @param {string} style @param {(() => unknown) | false | undefined} action @param {Attributes | null} attributes @param {Child[]} children
 */
export function button(style, action, attributes, ...children) {
  /** @param {MouseEvent & { currentTarget: Element }} event */
  const onclick = (event) => action && event.detail < 2 && attempt(event.currentTarget, action);
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => event.repeat && event.key === "Enter" && event.preventDefault();
  const all = { type: "button", "aria-disabled": !action, onclick, onkeydown, ...attributes };
  return h(`button${style}`, all, children);
}

/** @param {string} label @param {Element} control @param {string} [help] */
export function field(label, control, help) {
  return h("label.field", null, h("span", null, label), control, help && h("small", null, help));
}

export const oldPassword = (label = "Password") =>
  field(label, h("input", { name: "password", type: "password", required: true, autocomplete: "current-password" }));

/** Plain HTTP has no clipboard, and a browser may refuse its own, so the text is selected too. @param {HTMLInputElement} input @param {string} what */
export async function copyFrom(input, what) {
  input.select();
  try {
    await navigator.clipboard.writeText(input.value);
    toast(`${what} is copied.`);
  } catch {
    toast(`${what} is selected. Copy it from there.`);
  }
}

/** @param {Attributes} attributes @param {string[][]} choices Pairs of a value and its text. @param {unknown} [chosen] */
export function select(attributes, choices, chosen) {
  const options = choices.map(([value, text]) => h("option", { value, selected: value === chosen }, text));
  return h("select", attributes, options);
}

/** @param {HTMLFormElement} node */
export const fieldsOf = (node) => /** @type {Fields} */ (Object.fromEntries(new FormData(node)));

/**
 * `submit` gets the fields by name. The server's sentence appears in the form if it fails.
 * @param {(fields: Fields) => unknown} submit @param {Child[]} children
 */
export function form(submit, ...children) {
  /** @param {SubmitEvent & { currentTarget: HTMLFormElement }} event */
  function onsubmit(event) {
    event.preventDefault();
    const node = event.currentTarget;
    /** @param {string} [text] */
    const report = (text) => show(find(".error", node), text);
    report();
    attempt(node, () => submit(fieldsOf(node)), report);
  }
  return h("form.stack", { onsubmit }, children, h("p.error", { role: "alert" }));
}

/** Opens a modal dialog. `content` is given the function that closes it. @param {string} title @param {(close: () => void) => Node} content */
export function dialog(title, content) {
  const node = h("dialog.stack", { "aria-label": title });
  node.onclose = () => node.remove();
  node.append(
    h("h2", null, title),
    content(() => node.close()),
  );
  document.body.append(node);
  node.showModal();
  return node;
}

/** @param {string} question @param {string} consequence @param {string} yes @param {() => Promise<unknown>} action */
export function confirmThen(question, consequence, yes, action) {
  dialog(question, (close) =>
    form(() => action().then(close), h("p", null, consequence), h("div.row", null, button("", close, null, "Go back"), h("button.danger", null, yes))),
  );
}

/** @param {string} title @param {Child[]} children */
export function panel(title, ...children) {
  return h("section.panel.stack", { "aria-label": title }, h("h2", null, title), children);
}

/** @param {string} name @param {unknown} data */
export function download(name, data) {
  const href = URL.createObjectURL(new Blob([JSON.stringify(data)], { type: "application/json" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

/** Goes to another page, and never returns, so that the control that asked stays busy. @param {string} path @returns {Promise<never>} */
export function go(path, { replace = false } = {}) {
  location[replace ? "replace" : "assign"](path);
  return new Promise(() => {});
}
