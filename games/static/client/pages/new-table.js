// The dialog for a new table: who plays, and by what options.

import { post } from "../lib/api.js";
import { coalesced } from "../lib/coalesced.js";
import { h } from "../lib/dom.js";
import { namesField } from "../lib/names.js";
import { rankingOf } from "../lib/ranking.js";
import { openTable, startGame } from "../lib/tables.js";
import { button, dialog, field, fieldsOf, form, select } from "../lib/ui.js";
import { capital, spaced } from "../lib/words.js";

const CLOCKS = Object.entries({ 60: "1 minute", 600: "10 minutes", 86400: "1 day", 259200: "3 days", 1209600: "14 days" });
const STAKES = Object.entries({ null: "If it can be", true: "Yes: no guests", false: "No: a friendly game" });
const TYPING_PAUSE = 200;

/** @param {string} name @param {string} label @param {unknown} [checked] */
const checkbox = (name, label, checked) => h("label.row", null, h("input", { type: "checkbox", name, checked }), label);

/** @param {[string, Api.OptionSchema]} option */
function optionField([key, schema]) {
  const [name, label] = [`option.${key}`, capital(spaced(key))];
  if (schema.type === "boolean") return checkbox(name, label, schema.default);
  if (schema.enum)
    return field(
      label,
      select(
        { name },
        schema.enum.map((value) => [value, capital(spaced(value))]),
        schema.default,
      ),
    );
  const type = schema.type === "integer" ? "number" : "text";
  return field(label, h("input", { name, type, value: schema.default, min: schema.minimum, max: schema.maximum, required: true }));
}

/** @param {Api.Rules} rules @param {Board} board */
export function newTable(rules, board) {
  const options = Object.entries(rules.options_schema.properties ?? {});
  /** @param {Record<string, unknown>} values */
  const chosen = (values) =>
    Object.fromEntries(options.map(([key, { type }]) => [key, type === "boolean" ? `option.${key}` in values : values[`option.${key}`]]));
  const explanation = h("p.quiet");
  const ranking = h("p", { "aria-live": "polite" });
  const filledIn = () => fieldsOf(/** @type {HTMLFormElement} */ (ranking.closest("form")));

  /** @param {Fields} values */
  const tableOf = (values) => ({
    kind: rules.kind,
    options: chosen(values),
    bots: Array(Number(values.bots)).fill(values.level),
    public: "public" in values,
    to: values.to
      .split(",")
      .map((name) => name.trim())
      .filter(Boolean),
    open_seats: Number(values.open_seats),
    turn_seconds: values.turn_seconds,
    ranked: JSON.parse(values.ranked),
  });

  /** @param {Fields} values */
  function submit(values) {
    const table = tableOf(values);
    const { to, open_seats, turn_seconds, ranked, ...alone } = table;
    // Only an invite can insist on being ranked, and so be refused with the reason.
    return to.length || open_seats || ranked ? openTable(table) : startGame(alone);
  }

  const foresee = coalesced(async () => {
    await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE));
    ranking.textContent = await verdict().catch(() => "");
  });

  async function verdict() {
    if (!ranking.isConnected || !ranking.closest("form")?.checkValidity()) return "";
    const table = tableOf(filledIn());
    return rankingOf(await post("/invites/preview", table), table.open_seats > 0 && !table.ranked);
  }

  function explain() {
    explanation.textContent = board.terms(chosen(filledIn())).join(" ");
    foresee();
  }

  // One seat by link is the default. Unless the host has set that number, it drops to 0 once other opponents are chosen.
  let seatsChosen = false;
  /** @param {{ target: { name: string, form: HTMLFormElement & Record<"open_seats" | "to" | "bots", HTMLInputElement> } }} event */
  function oninput({ target }) {
    const { open_seats, to, bots } = target.form;
    seatsChosen ||= target.name === "open_seats";
    if (!seatsChosen) open_seats.value = to.value.trim() || Number(bots.value) ? "0" : "1";
    explain();
  }

  /** @param {string} name @param {number} value */
  const count = (name, value) => h("input", { name, type: "number", value, min: 0, max: rules.max_seats - 1, required: true });
  dialog(`A table for ${rules.name}`, (close) =>
    h(
      "div",
      { oninput },
      form(
        submit,
        namesField("Invite by name", "to"),
        h(
          "div.fields",
          null,
          field("Seats by link", count("open_seats", 1)),
          field("Time for a move", select({ name: "turn_seconds" }, CLOCKS, "259200")),
          field("Bots", count("bots", 0)),
          field(
            "Bot level",
            select(
              { name: "level" },
              rules.bot_levels.map((level) => [level, capital(level)]),
            ),
          ),
          field("Ranked", select({ name: "ranked" }, STAKES)),
          options.map(optionField),
        ),
        explanation,
        ranking,
        checkbox("public", "List the table, and let anyone watch"),
        h("div.row", null, button("", close, null, "Cancel"), h("button.primary", null, "Create")),
      ),
    ),
  );
  explain();
}
