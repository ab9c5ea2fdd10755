// A form's fields, made from the JSON Schema of an action or of the options.

import { Field, Select } from "../../static/client/ui/forms.js";
import { h } from "../../static/client/ui/h.js";

/** @param {Workshop.Schema} schema */
const fieldsIn = (schema) => Object.entries(schema.properties ?? {}).filter(([name, field]) => name !== "type" || field.enum?.length !== 1);

/** The schema of an optional field's value, since leaving it empty stands for null. @param {Workshop.Schema} schema */
function withoutNull(schema) {
  const others = schema.anyOf?.filter(({ type }) => type !== "null");
  return others?.length === 1 ? { ...schema, ...others[0] } : schema;
}

/** @param {Workshop.Schema} schema */
const choicesOf = (schema) => schema.enum ?? (schema.type === "boolean" ? [false, true] : null);

/** @param {{ name: string, schema: Workshop.Schema, required: boolean, value: unknown }} props */
function Input({ name, schema, required, value }) {
  const choices = choicesOf(schema)?.map((choice) => [JSON.stringify(choice), String(choice)]);
  if (choices) return h(Select, { name, choices: required || value != null ? choices : [["", "—"], ...choices], chosen: JSON.stringify(value) });
  const defaultValue = value == null ? "" : schema.type === "string" ? value : JSON.stringify(value);
  if (schema.type === "integer") return h("input", { name, required, defaultValue, type: "number", min: schema.minimum, max: schema.maximum });
  const placeholder = schema.type === "string" ? "" : schema.type === "array" ? "A JSON list: [ … ]" : "JSON";
  return h("input", { name, required, defaultValue, placeholder, autocomplete: "off", spellcheck: false });
}

/** @param {{ schema: Workshop.Schema, values?: Workshop.Values }} props `values` are only how the fields start. */
export const SchemaFields = ({ schema, values = {} }) =>
  fieldsIn(schema).map(([name, field]) =>
    h(
      Field,
      { key: name, label: name },
      h(Input, { name: `field.${name}`, schema: withoutNull(field), required: Boolean(schema.required?.includes(name)), value: values[name] ?? field.default }),
    ),
  );

/** What those fields hold. One that is empty or has its default is left out. @param {Workshop.Schema} schema @param {Fields} fields */
export function valuesIn(schema, fields) {
  /** @type {Workshop.Values} */
  const values = {};
  for (const [name, field] of fieldsIn(schema)) {
    const text = fields[`field.${name}`];
    if (!text) continue;
    const own = withoutNull(field);
    try {
      values[name] = own.type === "string" && !own.enum ? text : JSON.parse(text);
    } catch {
      throw new Error(`${name} must be JSON, such as [0, 2] or "text" in quotes.`);
    }
    if (JSON.stringify(values[name]) === JSON.stringify(field.default)) delete values[name];
  }
  return values;
}
