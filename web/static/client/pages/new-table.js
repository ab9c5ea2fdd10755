// The dialogs for a new table, with bots or with people: who plays, and by what options.

import { post } from "../lib/api.js";
import { coalesced } from "../lib/coalesced.js";
import { h } from "../lib/dom.js";
import { namesField } from "../lib/names.js";
import { capital, spaced } from "../lib/old-words.js";
import { rankingOf } from "../lib/ranking.js";
import { openTable, startGame } from "../lib/tables.js";
import { button, dialog, field, fieldsOf, form, select } from "../lib/ui.js";

export const CLOCKS = Object.entries({ 60: "1 minute", 600: "10 minutes", 86400: "1 day", 259200: "3 days", 1209600: "14 days" });
const STAKES = Object.entries({ null: "If it can be", true: "Yes: no guests", false: "No: a friendly game" });
const TYPING_PAUSE = 200;

/** @param {string} name @param {string} label @param {unknown} [checked] */
export const checkbox = (name, label, checked) => h("label.row", null, h("input", { type: "checkbox", name, checked }), label);

/** @param {Api.Rules} rules */
const optionsOf = (rules) => Object.entries(rules.options_schema.properties ?? {});

/** @param {Api.Rules} rules @param {Board} board */
export function optionFields(rules, board) {
  return optionsOf(rules).map(([key, schema]) => {
    const [name, label, value] = [`option.${key}`, capital(spaced(key)), board.firstChoice[key] ?? schema.default];
    if (schema.type === "boolean") return h("div.wide", null, checkbox(name, schema.title ?? label, value));
    const choices = schema.enum?.map((choice) => [choice, board.choices[key]?.[choice] ?? capital(spaced(choice))]);
    if (choices) return h("div.wide", null, field(label, select({ name }, choices, value)));
    const type = schema.type === "integer" ? "number" : "text";
    return field(label, h("input", { name, type, value, min: schema.minimum, max: schema.maximum, required: true }));
  });
}

/** @param {Api.Rules} rules @param {Fields} values */
export const chosen = (rules, values) =>
  Object.fromEntries(optionsOf(rules).map(([key, { type }]) => [key, type === "boolean" ? `option.${key}` in values : values[`option.${key}`]]));

/** @param {Api.Rules} rules */
const levelField = (rules) =>
  field(
    "Bot level",
    select(
      { name: "level" },
      rules.bot_levels.map((level) => [level, capital(level)]),
    ),
  );

/** @param {Api.Rules} rules @param {Board} board */
export const usualBots = (rules, board) => Math.max(board.bots, rules.min_seats - 1);

/** @param {Api.Rules} rules @param {Board} board */
export function botTable(rules, board) {
  const explanation = h("p.quiet");
  const counts = Array.from({ length: rules.max_seats - rules.min_seats + 1 }, (_, index) => String(rules.min_seats - 1 + index));
  const explain = () =>
    (explanation.textContent = board.terms(chosen(rules, fieldsOf(/** @type {HTMLFormElement} */ (explanation.closest("form"))))).join(" "));
  dialog(`${rules.name} against bots`, (close) =>
    h(
      "div",
      { oninput: explain },
      form(
        (values) => startGame({ kind: rules.kind, options: chosen(rules, values), bots: Array(Number(values.bots ?? counts[0])).fill(values.level) }),
        h(
          "div.fields",
          null,
          levelField(rules),
          counts.length > 1 &&
            field(
              "Bots",
              select(
                { name: "bots" },
                counts.map((count) => [count, count === "0" ? "None: play alone" : count]),
                String(usualBots(rules, board)),
              ),
            ),
          optionFields(rules, board),
        ),
        explanation,
        h("div.row", null, button("", close, null, "Cancel"), h("button.primary", null, "Play")),
      ),
    ),
  );
  explain();
}

/** @param {Api.Rules} rules @param {Board} board */
export function newTable(rules, board) {
  const explanation = h("p.quiet");
  const ranking = h("p", { "aria-live": "polite" });
  const filledIn = () => fieldsOf(/** @type {HTMLFormElement} */ (ranking.closest("form")));

  /** @param {Fields} values */
  const tableOf = (values) => ({
    kind: rules.kind,
    options: chosen(rules, values),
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
    explanation.textContent = board.terms(chosen(rules, filledIn())).join(" ");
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
          levelField(rules),
          field("Ranked", select({ name: "ranked" }, STAKES)),
          optionFields(rules, board),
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
