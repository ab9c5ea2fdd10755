// Forms keep what was typed in their own inputs, so give an input a `defaultValue`, and not a `value`.

import { ApiError } from "../lib/api.js";
import { t } from "../lib/language.js";
import { toast } from "../lib/messages.js";
import { sentences } from "../lib/words.js";
import { useLayoutEffect, useRef, useState } from "../vendor/hooks.js";
import { h } from "./h.js";

/** @param {HTMLFormElement} form */
export const fieldsOf = (form) => /** @type {Fields} */ (Object.fromEntries(new FormData(form)));

/**
 * `submit` gets the fields by name. If it fails, the form says why until it is sent again.
 * @param {{ submit(fields: Fields, form: HTMLFormElement): unknown, onChange?(fields: Fields): void, children: Content }} props
 */
export function Form({ submit, onChange, children }) {
  const [refusal, setRefusal] = useState("");
  const busy = useRef(false);
  const line = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => void (refusal && line.current?.scrollIntoView({ block: "nearest" })), [refusal]);

  /** @param {SubmitEvent & { currentTarget: HTMLFormElement }} event */
  async function onSubmit(event) {
    event.preventDefault();
    const form = event.currentTarget;
    if (busy.current) return;
    busy.current = true;
    setRefusal("");
    markFields(form, {});
    try {
      await submit(fieldsOf(form), form);
    } catch (error) {
      const errors = error instanceof ApiError ? error.errors : {};
      markFields(form, errors);
      setRefusal(sentences(...Object.entries(errors).map(([name, problems]) => named(form, name, problems))) || /** @type {Error} */ (error).message);
    } finally {
      busy.current = false;
    }
  }
  /** @param {{ currentTarget: HTMLFormElement }} event */
  const onInput = (event) => onChange?.(fieldsOf(event.currentTarget));
  return h("form.stack", { onSubmit, onInput }, children, h("p.error", { role: "alert", ref: line }, refusal || null));
}

/** @param {HTMLFormElement} form @param {Record<string, string[]>} errors */
function markFields(form, errors) {
  for (const control of form.elements) control.ariaInvalid = Object.hasOwn(errors, control.getAttribute("name") ?? "") ? "true" : null;
}

/** A field's problems, after the label that the player sees. @param {HTMLFormElement} form @param {string} name @param {string[]} problems */
function named(form, name, problems) {
  const field = form.querySelector(`.field:has([name="${CSS.escape(name)}"]) > span`)?.textContent;
  const problem = sentences(...problems);
  return field ? t("{field}: {problem}", { field, problem }) : problem;
}

/** A label around one input. @param {{ label: string, help?: Content, wide?: boolean, children: Content }} props */
export const Field = ({ label, help, wide, children }) =>
  h("label.field", { class: { wide } }, h("span", null, label), children, help && h("small", null, help));

/** @param {{ name: string, choices: string[][], chosen?: unknown, label?: string }} props `choices` are pairs of a value and its text. `chosen` is only how it starts. */
export const Select = ({ name, choices, chosen, label }) =>
  h(
    "select",
    { name, "aria-label": label },
    choices.map(([value, text]) => h("option", { key: value, value, defaultSelected: value === chosen }, text)),
  );

/** Plain HTTP has no clipboard, and a browser may refuse its own, so the text is selected too. @param {HTMLInputElement} input */
export async function copyFrom(input) {
  input.select();
  try {
    await navigator.clipboard.writeText(input.value);
    toast(t("Copied."));
  } catch {
    toast(t("It is selected. Copy it from there."));
  }
}
