// A tournament in a list. The home page loads this file, so it imports nothing else of a tournament's.

import { UnreadMark } from "../alerts/unread.js";
import { t, tc, tn } from "../lib/language.js";
import { dayAndTime } from "../lib/words.js";
import { h } from "../ui/h.js";

export const FORMAT_NAMES = { swiss: t("Swiss"), round_robin: t("Round robin"), knockout: t("Knockout") };

/** @param {Api.Tournament} tournament */
export const isOver = ({ status }) => status === "finished" || status === "cancelled";

/** @param {Api.Tournament} tournament */
export const stage = ({ status, round, rounds }) =>
  ({ open: tc("tournament", "Open"), running: t("Round {round} of {rounds}", { round, rounds }), finished: t("Finished"), cancelled: t("Cancelled") })[status];

/** Its game, its format and its size. @param {Api.Tournament} tournament @param {Api.Rules[]} kinds */
export const outline = ({ kind, format, players }, kinds) => [
  kinds.find((rules) => rules.kind === kind)?.name ?? kind,
  FORMAT_NAMES[format],
  tn("{count} player", "{count} players", players),
];

/** An item for a `ul.rows`. @param {{ tournament: Api.Tournament, kinds: Api.Rules[] }} props */
export function TournamentRow({ tournament, kinds }) {
  const { id, name, status, starts_at, you } = tournament;
  const facts = [...outline(tournament, kinds), status === "open" && starts_at && dayAndTime(starts_at)];
  return h(
    "li",
    null,
    h(
      "a.row.grow",
      { href: `/tournaments/${id}` },
      h("span.grow", null, h("b.name", null, name), h("small", null, facts.filter(Boolean).join(" · "))),
      h(UnreadMark, { id }),
      h("span.tag", { class: { lit: you?.game } }, stage(tournament)),
    ),
  );
}
