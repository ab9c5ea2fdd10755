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

/** @typedef {{ rules: Api.Rules, board: Board }} Kind */

const TURN_SECONDS = 60;
const MAX_GAMES = 99;
const SIZES = { swiss: { fewest: 4, most: 512 }, round_robin: { fewest: 2, most: 64 }, knockout: { fewest: 2, most: 512 } };
const FORMAT_ADVICE = {
  swiss: t("A few rounds, in which you meet players with scores like yours. Latecomers can join."),
  round_robin: t("Everybody meets everybody once."),
  knockout: t("Whoever loses is out."),
};

/** Only a Swiss has tables of more than two. @param {Api.Rules} rules @returns {Api.Tournament["format"][]} */
const formatsFor = ({ min_seats }) => (min_seats > 2 ? ["swiss"] : ["swiss", "round_robin", "knockout"]);

/** @param {Api.Rules} rules */
function tableSizesFor({ min_seats, max_seats }) {
  const smallest = Math.max(min_seats, 2);
  return Array.from({ length: max_seats - smallest + 1 }, (_, more) => smallest + more);
}

/**
 * What the form shows for these fields. A choice that the game or the format does not offer gives way to the first that it does.
 * @param {Kind} kind @param {Api.Options} options @param {Fields} fields
 */
function choicesOf(kind, options, fields) {
  const formats = formatsFor(kind.rules);
  const format = formats.find((each) => each === fields.format) ?? formats[0];
  const sizes = format === "swiss" ? tableSizesFor(kind.rules) : [2];
  const size = sizes.find((each) => each === Number(fields.table_size)) ?? sizes[0];
  const needsTime = "ranked" in fields && isShort({ turn_seconds: Number(fields.turn_seconds) });
  return { kind, options, formats, format, sizes, size, needsTime };
}

/** @param {Api.Rules[]} installed */
export async function newTournament(installed) {
  const playable = installed.filter(({ open, max_seats }) => open && max_seats >= 2);
  if (!playable.length) throw new Error(t("This server has no game for two or more."));
  const kinds = await Promise.all(playable.map(async (rules) => ({ rules, board: await loadBoard(rules) })));
  openDialog(t("A new tournament"), (close) => h(TournamentForm, { kinds, close }));
}

/** @param {Api.Rules} rules @param {Fields} fields */
async function create(rules, fields) {
  const { name, kind, format, turn_seconds, rounds, games, table_size, starts_at } = fields;
  const { id } = await post("/tournaments", {
    name,
    kind,
    format,
    turn_seconds,
    options: chosenOptions(rules, fields),
    rounds: rounds || null,
    games,
    table_size,
    pause: "pause" in fields,
    starts_at: starts_at ? new Date(starts_at).toISOString() : null,
    public: "public" in fields,
    ranked: "ranked" in fields,
  });
  return go(`/tournaments/${id}`);
}

/** @param {{ kinds: Kind[], close: () => void }} props */
function TournamentForm({ kinds, close }) {
  const [choices, setChoices] = useState(choicesOf(kinds[0], firstOptions(kinds[0].rules, kinds[0].board), {}));
  const { kind, options, needsTime } = choices;

  /** @param {Fields} fields */
  function onChange(fields) {
    const chosen = kinds.find(({ rules }) => rules.kind === fields.kind) ?? kind;
    // Just after a change of game, the form still holds the last game's options.
    setChoices(choicesOf(chosen, chosen === kind ? chosenOptions(kind.rules, fields) : firstOptions(chosen.rules, chosen.board), fields));
  }
  const games = kinds.map(({ rules }) => [rules.kind, rules.name]);
  const timeAdvice = needsTime
    ? t("In your local time. A ranked tournament on a short clock needs one, and cannot start sooner.")
    : t("In your local time. Leave it empty to start it yourself.");
  return h(
    Form,
    { submit: (fields) => create(kind.rules, fields), onChange },
    h(Field, { label: t("Name") }, h("input", { name: "name", required: true, maxlength: 80, autocomplete: "off" })),
    h(Field, { label: tc("kind", "Game") }, h(Select, { name: "kind", choices: games })),
    h("div.fields", null, h(OptionFields, kind)),
    h("p.quiet", null, sentences(...kind.board.terms(options))),
    h(FormatFields, choices),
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
      // No break is allowed where a no-show would cost a rating.
      !needsTime && h(Checkbox, { name: "pause", label: t("Wait for me to start each round") }),
      h(Checkbox, { name: "public", label: t("List it, and let anyone watch its games") }),
      h(Checkbox, { name: "ranked", label: t("Ranked: no guests or bot accounts") }),
    ),
    h("div.row", null, h(Button, { action: close }, t("Cancel")), h("button.primary", null, t("Create"))),
  );
}

/** The format, and those of its terms that apply. @param {ReturnType<typeof choicesOf>} props */
function FormatFields({ formats, format, sizes, size }) {
  const formatChoices = formats.map((each) => [each, t("{format}: {fewest} to {most} players", { format: FORMAT_NAMES[each], ...SIZES[each] })]);
  const sizeChoices = sizes.map((each) => [String(each), each === 2 ? t("Pairs") : t("Up to {count}", { count: each })]);
  const rounds = h("input", { name: "rounds", type: "number", min: 1, max: SIZES.swiss.most / 2, placeholder: t("Automatic") });
  const games = h("input", { name: "games", type: "number", min: 1, max: MAX_GAMES, defaultValue: 1, required: true });
  return h(
    "div.fields",
    null,
    h(Field, { label: t("Format"), help: FORMAT_ADVICE[format], wide: true }, h(Select, { name: "format", choices: formatChoices })),
    format === "swiss" && h(Field, { label: t("Rounds of a Swiss") }, rounds),
    sizes.some((each) => each > 2) && h(Field, { label: t("Players at a table") }, h(Select, { name: "table_size", choices: sizeChoices })),
    size === 2 && h(Field, { label: t("Games in a match"), help: t("With more games, luck counts for less."), wide: true }, games),
  );
}
