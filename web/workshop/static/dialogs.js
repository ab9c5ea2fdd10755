// The dialogs that start a game and save a test.

import { plural } from "../../static/client/board/english.js";
import { toast } from "../../static/client/lib/messages.js";
import { Button } from "../../static/client/ui/controls.js";
import { openDialog } from "../../static/client/ui/dialogs.js";
import { Field, Form, Select } from "../../static/client/ui/forms.js";
import { h } from "../../static/client/ui/h.js";
import { withoutEvents } from "./bench.js";
import { SchemaFields, valuesIn } from "./schema-fields.js";

/** @import { Bench } from "./bench.js" */

/** @param {string} yes @param {() => void} close */
const buttons = (yes, close) => h("div.row.ends", null, h(Button, { action: close }, "Cancel"), h("button.primary", null, yes));

/** @param {Bench} bench @param {Api.Rules} rules */
export function newGame(bench, rules) {
  const { script } = bench;
  const schema = /** @type {Workshop.Schema} */ (rules.options_schema);
  const counts = Array.from({ length: rules.max_seats - rules.min_seats + 1 }, (_, more) => String(rules.min_seats + more));

  /** @param {Fields} fields */
  const scriptOf = (fields) => ({
    seats: Number(fields.seats),
    options: valuesIn(schema, fields),
    seed: Number(fields.seed),
    dice: fields.dice.match(/\d/g)?.map(Number) ?? [],
    steps: fields.again ? withoutEvents(script).steps : [],
  });

  openDialog("New game", (close) =>
    h(
      Form,
      { submit: (fields) => bench.open({ script: scriptOf(fields) }).then(close) },
      h(
        "div.fields",
        null,
        h(Field, { label: "Seats" }, h(Select, { name: "seats", choices: counts.map((count) => [count, count]), chosen: String(script.seats) })),
        h(
          Field,
          { label: "Seed" },
          h("input", { name: "seed", type: "number", required: true, min: 0, max: Number.MAX_SAFE_INTEGER, defaultValue: script.seed ?? 0 }),
        ),
        h(SchemaFields, { schema, values: script.options }),
        h(
          Field,
          { label: "First dice", wide: true, help: "The same seed always deals the same. Dice given here are drawn before the seed's." },
          h("input", { name: "dice", pattern: "[1-6, ]*", title: "Faces from 1 to 6", placeholder: "Such as 6 6 1", autocomplete: "off" }),
        ),
      ),
      script.steps.length > 0 && h("label.row", null, h("input", { type: "checkbox", name: "again" }), "Play the same moves again"),
      buttons("Start", close),
    ),
  );
}

/** @param {Bench} bench */
export function saveTest(bench) {
  const what = bench.cursor ? `plays the ${plural(bench.cursor, "move")} up to here` : "starts this game";
  openDialog("Save as a test", (close) =>
    h(
      Form,
      {
        async submit({ name }) {
          toast(`Saved as ${await bench.saveTest(name)}`);
          close();
        },
      },
      h("p", null, `This writes a new pytest file, which ${what} and checks the result.`),
      h(Field, { label: "What does it show?" }, h("input", { name: "name", maxlength: 200, placeholder: "a one loses the turn", autocomplete: "off" })),
      buttons("Save", close),
    ),
  );
}
