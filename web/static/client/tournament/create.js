// The dialog for a new tournament.

import { loadBoard } from "../game/boards.js";
import { isShort } from "../game/clock.js";
import { post } from "../lib/api.js";
import { t, tc } from "../lib/language.js";
import { go } from "../lib/navigation.js";
import { sentences } from "../lib/words.js";
import { Checkbox, ClockField, chosenOptions, firstOptions, OptionFields } from "../tables/fields.js";
import { Button } from "../ui/controls.js";
import { openDialog } from "../ui/dialogs.js";
import { Field, Form, Select } from "../ui/forms.js";
import { h } from "../ui/h.js";
import { useState } from "../vendor/hooks.js";
import { FORMAT_NAMES } from "./row.js";
import { SIZES } from "./words.js";

/** @typedef {{ rules: Api.Rules, board: Board }} Kind */

const TURN_SECONDS = 60;
const FORMATS = /** @type {const} */ (["swiss", "round_robin"]).map((format) => [
  format,
  t("{format}: {fewest} to {most} players", { format: FORMAT_NAMES[format], ...SIZES[format] }),
]);

/** @param {Api.Rules[]} installed */
export async function newTournament(installed) {
  const forTwo = installed.filter(({ open, min_seats, max_seats }) => open && min_seats <= 2 && max_seats >= 2);
  if (!forTwo.length) throw new Error(t("This server has no game for two."));
  const kinds = await Promise.all(forTwo.map(async (rules) => ({ rules, board: await loadBoard(rules) })));
  openDialog(t("A new tournament"), (close) => h(TournamentForm, { kinds, close }));
}

/** @param {Api.Rules} rules @param {Fields} fields */
async function create(rules, fields) {
  const { name, kind, format, turn_seconds, rounds, starts_at } = fields;
  const { id } = await post("/tournaments", {
    name,
    kind,
    format,
    turn_seconds,
    options: chosenOptions(rules, fields),
    rounds: rounds || null,
    starts_at: starts_at ? new Date(starts_at).toISOString() : null,
    public: "public" in fields,
    ranked: "ranked" in fields,
  });
  return go(`/tournaments/${id}`);
}

/** @param {{ kinds: Kind[], close: () => void }} props */
function TournamentForm({ kinds, close }) {
  const [{ kind, options, isSwiss, needsTime }, setChoices] = useState({
    kind: kinds[0],
    options: firstOptions(kinds[0].rules, kinds[0].board),
    isSwiss: true,
    needsTime: false,
  });

  /** @param {Fields} fields */
  function onChange(fields) {
    const chosen = kinds.find(({ rules }) => rules.kind === fields.kind) ?? kind;
    setChoices({
      kind: chosen,
      // Just after a change of game, the form still holds the last game's options.
      options: chosen === kind ? chosenOptions(kind.rules, fields) : firstOptions(chosen.rules, chosen.board),
      isSwiss: fields.format === "swiss",
      needsTime: "ranked" in fields && isShort({ turn_seconds: Number(fields.turn_seconds) }),
    });
  }
  const games = kinds.map(({ rules }) => [rules.kind, rules.name]);
  const rounds = h("input", { name: "rounds", type: "number", min: 1, max: SIZES.swiss.most / 2, placeholder: t("Automatic"), disabled: !isSwiss });
  const timeAdvice = needsTime
    ? t("In your local time. A ranked tournament on a short clock needs one, and cannot start sooner.")
    : t("In your local time. Leave it empty to start it yourself.");
  return h(
    Form,
    { submit: (fields) => create(kind.rules, fields), onChange },
    h(Field, { label: t("Name") }, h("input", { name: "name", required: true, maxlength: 80, autocomplete: "off" })),
    h(Field, { label: t("Format") }, h(Select, { name: "format", choices: FORMATS })),
    h("div", { hidden: !isSwiss }, h(Field, { label: t("Rounds of a Swiss") }, rounds)),
    h(Field, { label: tc("kind", "Game") }, h(Select, { name: "kind", choices: games })),
    h("div.fields", null, h(OptionFields, kind)),
    h("p.quiet", null, sentences(...kind.board.terms(options))),
    h(ClockField, { seconds: TURN_SECONDS }),
    h(
      Field,
      { label: t("Starting time") },
      h("input", { name: "starts_at", type: "datetime-local", required: needsTime }),
      h("small", { "aria-live": "polite" }, timeAdvice),
    ),
    h(
      "div",
      null,
      h(Checkbox, { name: "public", label: t("List it, and let anyone watch its games") }),
      h(Checkbox, { name: "ranked", label: t("Ranked: no guests or bot accounts") }),
    ),
    h("div.row", null, h(Button, { action: close }, t("Cancel")), h("button.primary", null, t("Create"))),
  );
}
