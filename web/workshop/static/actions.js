// A seat's legal actions, each of which plays itself, and a form for any action at all.

import { present } from "../../static/client/lib/present.js";
import { Button } from "../../static/client/ui/controls.js";
import { Field, Form } from "../../static/client/ui/forms.js";
import { h } from "../../static/client/ui/h.js";
import { useState } from "../../static/client/vendor/hooks.js";
import { InlineJson } from "./json.js";
import { SchemaFields, valuesIn } from "./schema-fields.js";

/** @import { Bench } from "./bench.js" */

const MAX_LISTED = 200;

/** @param {Workshop.Schema} schema */
const typeOf = (schema) => String(schema.properties?.type.enum?.[0]);

/** @param {{ rules: Api.Rules, suggested: string | undefined, play(action: Api.Action): Promise<void> }} props */
function ActionForm({ rules, suggested, play }) {
  const [chosen, choose] = useState("");
  const all = /** @type {Workshop.Schema} */ (rules.actions_schema);
  const schemas = all.oneOf ?? [all];
  const schema = schemas.find((one) => typeOf(one) === (chosen || suggested)) ?? schemas[0];
  const type = typeOf(schema);
  const onChange = (/** @type {{ currentTarget: HTMLSelectElement }} */ event) => choose(event.currentTarget.value);
  const types = schemas.map((one) => h("option", { key: typeOf(one) }, typeOf(one)));
  return h(
    Form,
    { submit: (fields) => play({ type, ...valuesIn(schema, fields) }) },
    h("div.fields", null, h(Field, { label: "type" }, h("select", { value: type, onChange }, types)), h(SchemaFields, { key: type, schema })),
    schema.description && h("small", null, schema.description.split("\n\n")[0]),
    h("button", null, "Play"),
  );
}

/** @param {{ bench: Bench, you: NonNullable<Api.Game["you"]> }} props */
export function Actions({ bench, you: { seat, legal_actions: legal } }) {
  const play = (/** @type {Api.Action} */ action) => bench.move({ type: "play", seat, action });
  const buttons = legal.slice(0, MAX_LISTED).map((action) => h(Button, { action: () => play(action) }, h(InlineJson, { value: action })));
  return [
    legal.length ? h("div.legal", null, buttons) : h("p.quiet", null, "No action is legal now."),
    legal.length > MAX_LISTED && h("p.quiet", null, `And ${legal.length - MAX_LISTED} more, which the form can play.`),
    h(ActionForm, { rules: present(bench.rules), suggested: legal[0]?.type, play }),
  ];
}
