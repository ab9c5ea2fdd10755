// The dialog for a new tournament.

import { loadBoard } from "../game/boards.js";
import { isShort } from "../game/clock.js";
import { post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { present } from "../lib/present.js";
import { button, dialog, field, fieldsOf, form, go, select } from "../lib/ui.js";
import { CLOCKS, checkbox, chosen, optionFields } from "../pages/new-table.js";
import { FORMATS } from "./words.js";

/** @param {Api.Rules[]} installed */
export async function newTournament(installed) {
  const forTwo = installed.filter(({ open, min_seats, max_seats }) => open && min_seats <= 2 && max_seats >= 2);
  if (!forTwo.length) throw new Error("This server has no game for two.");
  const kinds = await Promise.all(forTwo.map(async (rules) => ({ rules, board: await loadBoard(rules) })));
  const [options, explanation] = [h("div.fields"), h("p.quiet")];
  const startAdvice = h("small", { "aria-live": "polite" });
  const rounds = h("input", { name: "rounds", type: "number", min: 1, max: FORMATS.swiss.most / 2, placeholder: "Automatic" });
  const start = h("input", { name: "starts_at", type: "datetime-local" });
  /** @param {Fields} values */
  const kindOf = (values) => present(kinds.find(({ rules }) => rules.kind === values.kind));

  /** @param {Fields} values */
  async function submit(values) {
    const { name, kind, format, turn_seconds } = values;
    const { id } = await post("/tournaments", {
      name,
      kind,
      format,
      turn_seconds,
      options: chosen(kindOf(values).rules, values),
      rounds: values.rounds || null,
      starts_at: values.starts_at ? new Date(values.starts_at).toISOString() : null,
      public: "public" in values,
      ranked: "ranked" in values,
    });
    return go(`/tournaments/${id}`);
  }

  function explain() {
    const filledIn = () => fieldsOf(present(start.form));
    const { rules, board } = kindOf(filledIn());
    if (options.dataset.kind !== rules.kind) options.replaceChildren(...optionFields(rules, board));
    options.dataset.kind = rules.kind;
    const values = filledIn();
    rounds.disabled = values.format !== "swiss";
    start.required = "ranked" in values && isShort({ turn_seconds: Number(values.turn_seconds) });
    startAdvice.textContent = start.required
      ? "In your local time. A ranked tournament on a short clock needs one, and cannot start sooner."
      : "In your local time. Leave it empty to start it yourself.";
    explanation.textContent = board.terms(chosen(rules, values)).join(" ");
  }

  const names = forTwo.map(({ kind, name }) => [kind, name]);
  const formats = Object.entries(FORMATS).map(([key, { name, fewest, most }]) => [key, `${name}: ${fewest} to ${most} players`]);
  dialog("A new tournament", (close) =>
    h(
      "div",
      { oninput: explain },
      form(
        submit,
        field("Name", h("input", { name: "name", required: true, maxlength: 80, autocomplete: "off" })),
        field("Format", select({ name: "format" }, formats)),
        h("div.fields", null, field("Game", select({ name: "kind" }, names)), field("Time for a move", select({ name: "turn_seconds" }, CLOCKS, "60"))),
        options,
        explanation,
        field("Rounds of a Swiss", rounds),
        h("label.field", null, h("span", null, "Starting time"), start, startAdvice),
        h("div", null, checkbox("public", "List it, and let anyone watch its games"), checkbox("ranked", "Ranked: no guests or bot accounts")),
        h("div.row", null, button("", close, null, "Cancel"), h("button.primary", null, "Create")),
      ),
    ),
  );
  explain();
}
