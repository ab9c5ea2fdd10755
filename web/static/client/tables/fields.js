// The fields that a new table and a new tournament share: a game's options, and its clock.

import { t, translatorFor } from "../lib/language.js";
import { duration } from "../lib/words.js";
import { Field, Select } from "../ui/forms.js";
import { h } from "../ui/h.js";

const [MINUTE, DAY] = [60, 86_400];
const CLOCKS = [MINUTE, 10 * MINUTE, DAY, 3 * DAY, 14 * DAY];

/** @param {{ name: string, label: string, checked?: boolean }} props `checked` is only how it starts. */
export const Checkbox = ({ name, label, checked }) => h("label.row.wide", null, h("input", { type: "checkbox", name, defaultChecked: checked }), label);

/** The field `turn_seconds`. @param {{ seconds: number }} props `seconds` is only how it starts. */
export const ClockField = ({ seconds }) =>
  h(
    Field,
    { label: t("Time for a move") },
    h(Select, { name: "turn_seconds", choices: CLOCKS.map((clock) => [String(clock), duration(clock)]), chosen: String(seconds) }),
  );

/** @param {Api.Rules} rules */
const optionsOf = (rules) => Object.entries(rules.options_schema.properties ?? {});

/** The options as their fields start. @param {Api.Rules} rules @param {Board} board @returns {Api.Options} */
export const firstOptions = (rules, board) => Object.fromEntries(optionsOf(rules).map(([key, schema]) => [key, board.firstChoice[key] ?? schema.default]));

/** The options that a form's fields hold. Numbers stay text, which the API accepts. @param {Api.Rules} rules @param {Fields} fields @returns {Api.Options} */
export const chosenOptions = (rules, fields) =>
  Object.fromEntries(optionsOf(rules).map(([key, { type }]) => [key, type === "boolean" ? `option.${key}` in fields : fields[`option.${key}`]]));

/** "Any one" for `any_one`: the last resort for a game that gives no words of its own. @param {unknown} name */
const readable = (name) =>
  String(name)
    .replaceAll("_", " ")
    .replace(/^./, (letter) => letter.toUpperCase());

/** A field for each of a game's options, to go inside a `.fields` grid. @param {{ rules: Api.Rules, board: Board }} props */
export function OptionFields({ rules, board }) {
  const { t: inGameWords } = translatorFor(rules.kind);
  const first = firstOptions(rules, board);
  return optionsOf(rules).map(([option, schema]) => {
    // The key has the kind, so that a form which changes its game starts that game's fields afresh.
    const [key, name, label] = [`${rules.kind}.${option}`, `option.${option}`, inGameWords(schema.title ?? readable(option))];
    if (schema.type === "boolean") return h(Checkbox, { key, name, label, checked: Boolean(first[option]) });
    const choices = schema.enum?.map((value) => [value, board.choices[option]?.[value] ?? inGameWords(readable(value))]);
    if (choices) return h(Field, { key, label, wide: true }, h(Select, { name, choices, chosen: first[option] }));
    const type = schema.type === "integer" ? "number" : "text";
    return h(Field, { key, label }, h("input", { name, type, defaultValue: first[option], min: schema.minimum, max: schema.maximum, required: true }));
  });
}
