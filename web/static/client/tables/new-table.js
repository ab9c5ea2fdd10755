// The dialogs for a new table, with bots or with people: who plays, and by what options.

import { post } from "../lib/api.js";
import { number, t } from "../lib/language.js";
import { openTable, startGame } from "../lib/tables.js";
import { botName, sentences } from "../lib/words.js";
import { Button } from "../ui/controls.js";
import { openDialog } from "../ui/dialogs.js";
import { Field, Form, Select } from "../ui/forms.js";
import { h } from "../ui/h.js";
import { useEffect, useState } from "../vendor/hooks.js";
import { Checkbox, ClockField, chosenOptions, firstOptions, OptionFields } from "./fields.js";
import { NamesField, usernamesIn } from "./names-field.js";
import { rankingSentence } from "./terms.js";
import { usualBots } from "./ways.js";

const USUAL_TURN_SECONDS = 3 * 86_400;
const TYPING_PAUSE_MS = 200;

/** @typedef {{ rules: Api.Rules, board: Board, close(): void }} DialogProps */
/** @typedef {ReturnType<typeof tableOf>} Table */

/** @param {Api.Rules} rules @param {Board} board */
export const openBotTable = (rules, board) => openDialog(t("{game} against bots", { game: rules.name }), (close) => h(BotTable, { rules, board, close }));

/** @param {Api.Rules} rules @param {Board} board @param {string[]} [to] The usernames that it starts with. */
export const openNewTable = (rules, board, to = []) =>
  openDialog(t("A table for {game}", { game: rules.name }), (close) => h(NewTable, { rules, board, to, close }));

/** @param {{ rules: Api.Rules }} props */
const LevelField = ({ rules }) =>
  h(Field, { label: t("Bot level") }, h(Select, { name: "level", choices: rules.bot_levels.map((level) => [level, botName(level)]) }));

/** @param {{ close(): void, yes: string }} props */
const Answers = ({ close, yes }) => h("div.row", null, h(Button, { action: close }, t("Cancel")), h("button.primary", null, yes));

/** @param {DialogProps} props */
function BotTable({ rules, board, close }) {
  const [options, setOptions] = useState(firstOptions(rules, board));
  const counts = Array.from({ length: rules.max_seats - rules.min_seats + 1 }, (_, index) => rules.min_seats - 1 + index);
  const choices = counts.map((count) => [String(count), count ? number(count) : t("None: play alone")]);
  /** @param {Fields} fields */
  const submit = (fields) =>
    startGame({ kind: rules.kind, options: chosenOptions(rules, fields), bots: Array(Number(fields.bots ?? counts[0])).fill(fields.level) });
  return h(
    Form,
    { submit, onChange: (fields) => setOptions(chosenOptions(rules, fields)) },
    h(
      "div.fields",
      null,
      h(LevelField, { rules }),
      counts.length > 1 && h(Field, { label: t("Bots") }, h(Select, { name: "bots", choices, chosen: String(usualBots(rules, board)) })),
      h(OptionFields, { rules, board }),
    ),
    h("p.quiet", null, sentences(...board.terms(options))),
    h(Answers, { close, yes: t("Play") }),
  );
}

/** The request that the fields stand for. @param {Api.Rules} rules @param {Fields} fields */
const tableOf = (rules, fields) => ({
  kind: rules.kind,
  options: chosenOptions(rules, fields),
  // A number that is out of range must not make a list of that length. The field itself refuses it.
  bots: Array.from({ length: Math.min(Number(fields.bots), rules.max_seats) }, () => fields.level),
  public: "public" in fields,
  to: usernamesIn(fields.to),
  open_seats: Number(fields.open_seats),
  turn_seconds: fields.turn_seconds,
  ranked: /** @type {boolean | null} */ (JSON.parse(fields.ranked)),
});

/** @param {Table} table */
function create(table) {
  const { to, open_seats, turn_seconds, ranked, ...alone } = table;
  // Only an invite can insist on being ranked, and so be refused with the reason.
  return to.length || open_seats || ranked ? openTable(table) : startGame(alone);
}

/** Says whether the table would be ranked. One that the server would refuse gets no verdict. @param {{ table: Partial<Table> }} props */
function RankingPreview({ table }) {
  const [verdict, setVerdict] = useState("");
  useEffect(() => {
    let current = true;
    async function ask() {
      const ranking = await post("/invites/preview", table).catch(() => null);
      if (current) setVerdict(ranking ? rankingSentence(ranking, Boolean(table.open_seats) && !table.ranked) : "");
    }
    const timer = setTimeout(ask, TYPING_PAUSE_MS);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [JSON.stringify(table)]);
  return h("p.verdict", { "aria-live": "polite" }, verdict);
}

/** @param {DialogProps & { to: string[] }} props */
function NewTable({ rules, board, to, close }) {
  const [typed, setTyped] = useState(/** @type {Table | null} */ (null));
  const [ownSeats, setOwnSeats] = useState(/** @type {string | null} */ (null));
  const table = typed ?? { kind: rules.kind, options: firstOptions(rules, board), to, bots: [] };
  // Until the host sets their number, the seats by link are just enough to make a game with somebody.
  const seats = ownSeats ?? String(Math.max(0, Math.max(2, rules.min_seats) - 1 - table.to.length - table.bots.length));
  /** @param {{ currentTarget: HTMLInputElement }} event */
  const onSeats = (event) => setOwnSeats(event.currentTarget.value);
  const count = { type: "number", min: 0, max: rules.max_seats - 1, required: true };
  const stakes = Object.entries({ null: t("If it can be"), true: t("Yes: no guests"), false: t("No: a friendly game") });
  return h(
    Form,
    { submit: (fields) => create(tableOf(rules, fields)), onChange: (fields) => setTyped(tableOf(rules, fields)) },
    h(NamesField, { label: t("Invite by name"), name: "to", first: [...to, ""].join(", ") }),
    h(
      "div.fields",
      null,
      h(Field, { label: t("Seats by link") }, h("input", { ...count, name: "open_seats", value: seats, onInput: onSeats })),
      h(ClockField, { seconds: USUAL_TURN_SECONDS }),
      h(Field, { label: t("Bots") }, h("input", { ...count, name: "bots", defaultValue: 0 })),
      h(LevelField, { rules }),
      h(Field, { label: t("Ranked"), wide: true }, h(Select, { name: "ranked", choices: stakes })),
      h(OptionFields, { rules, board }),
    ),
    h("p.quiet", null, sentences(...board.terms(table.options))),
    h(RankingPreview, { table: { ...table, open_seats: Number(seats) } }),
    h(Checkbox, { name: "public", label: t("List the table, and let anyone watch") }),
    h(Answers, { close, yes: t("Create") }),
  );
}
