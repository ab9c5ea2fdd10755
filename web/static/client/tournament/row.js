import { h } from "../lib/dom.js";
import { plural } from "../lib/old-words.js";
import { FORMATS, localTime, stage } from "./words.js";

/** A tournament as a row of a list. @param {Api.Tournament} tournament @param {Api.Rules[]} kinds */
export function tournamentRow(tournament, kinds) {
  const { id, name, kind, format, players, status, starts_at, you } = tournament;
  const game = kinds.find((rules) => rules.kind === kind)?.name ?? kind;
  const facts = [game, FORMATS[format].name, plural(players, "player"), status === "open" && starts_at && localTime(starts_at)];
  return h(
    "li",
    null,
    h(
      "a.row.grow",
      { href: `/tournaments/${id}` },
      h("span.grow", null, h("b.name", null, name), h("small", null, facts.filter(Boolean).join(" · "))),
      h("span.tag", { class: { lit: you?.game } }, stage(tournament)),
    ),
  );
}
