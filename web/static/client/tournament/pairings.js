// Who meets whom in one round.

import { t, tc } from "../lib/language.js";
import { Button } from "../ui/controls.js";
import { h } from "../ui/h.js";
import { isViewer, Name } from "./names.js";
import { figures, remarks, score, stateOf } from "./words.js";

/** @import { Follower, View } from "./follower.js" */
/** @typedef {{ view: Pick<View, "tournament" | "nameOf">, pairing: Api.Pairing }} Shown */

/** A round's list shows a match's games up to this many. A player's results show them all. */
const GAMES_IN_A_ROUND = 8;

/** The address of one of the tournament's games, if the viewer may see it. @param {Api.Tournament} tournament @param {string | null} game */
export const gamePath = (tournament, game) => (game && (tournament.public || tournament.you || isViewer(tournament.organiser)) ? `/games/${game}` : null);

/** @param {{ follower: Follower }} props */
export function Pairings({ follower }) {
  const view = follower.value;
  const { tournament, pairings, round } = view;
  const own = view.own.pairings.filter((pairing) => pairing.round === round && !pairings.rows.some(({ table }) => table === pairing.table));
  const rows = [...pairings.rows, ...own].map((pairing) =>
    h(Pairing, { key: `${round} ${pairing.table}`, view, pairing, number: pairing.table, brief: pairing.games.length > GAMES_IN_A_ROUND }),
  );
  /** @param {string} label @param {string} symbol @param {number} to */
  const step = (label, symbol, to) => h(Button, { look: ".small", label, action: to >= 1 && to <= tournament.round && (() => follower.showRound(to)) }, symbol);
  return h(
    "section.panel.stack",
    { "aria-label": t("Pairings") },
    h(
      "div.row",
      null,
      h("h2.grow", { "aria-live": "polite" }, tc("tournament", "Round {round}", { round })),
      step(t("Earlier round"), "‹", round - 1),
      step(t("Later round"), "›", round + 1),
    ),
    h("ol.pairings", null, rows),
    pairings.more && h(Button, { look: ".small", action: () => follower.showMore("pairings") }, t("Show more")),
  );
}

/** An item for an `ol.pairings`. @param {Shown & { number: number, brief?: boolean }} props `brief` leaves out a match's games. */
export function Pairing({ view, pairing, number, brief }) {
  const isTable = view.tournament.table_size > 2;
  const said = remarks(pairing, view.tournament);
  const games = pairing.games.length > 1 && !brief ? pairing.outcomes.map((outcome, index) => h(Game, { key: outcome.game, view, outcome, index })) : [];
  return h(
    "li",
    { class: { own: pairing.players.some(isViewer), seats: isTable } },
    h("span.rank", null, number),
    h(isTable ? Table : Pair, { view, pairing }),
    games.length + said.length > 0 && h("small.remarks", null, games, said.length > 0 && h("span", null, said.join(" · "))),
  );
}

/** How a pairing stands, as a link to its latest game. @param {Shown & { text?: string }} props */
export function State({ view: { tournament }, pairing, text }) {
  const href = gamePath(tournament, pairing.game);
  const state = stateOf(pairing, { own: pairing.players.some(isViewer), watchable: href !== null });
  const words = text ? [text, !pairing.points && h("small", null, " ", state)] : state || (href && t("Result"));
  return h(href ? "a.result" : "span.result", { href }, words);
}

/** @param {Shown} props */
function Pair({ view, pairing }) {
  const { tournament, nameOf } = view;
  const [first, second] = pairing.players;
  // A knockout has no points for a bye to be worth.
  const text = second || tournament.format !== "knockout" ? figures(pairing, tournament)?.join("–") : "–";
  return [
    h(Name, { user: first, nameOf }),
    h(State, { view, pairing, text }),
    h("span.second", null, second ? h(Name, { user: second, nameOf }) : h("span.quiet", null, t("Bye"))),
  ];
}

/** @param {Shown} props */
function Table({ view, pairing }) {
  const { tournament, nameOf } = view;
  const points = figures(pairing, tournament);
  const seats = pairing.players.map((user, seat) => {
    const missed = pairing.absent[seat] ? t("forfeit") : points && pairing.outcomes[0]?.timed_out[seat] && t("time ran out");
    return h("div", { key: user.id }, h("span", null, h(Name, { user, nameOf }), missed && h("small", null, missed)), points && h("b", null, points[seat]));
  });
  return [h("div.seated", null, seats), h(State, { view, pairing })];
}

/** One game of a match. @param {{ view: Shown["view"], outcome: Api.Pairing["outcomes"][number], index: number }} props */
function Game({ view: { tournament }, outcome: { game, status, points }, index }) {
  const href = gamePath(tournament, game);
  const text = status === "voided" ? t("Voided") : status === "playing" ? "…" : (points ?? [0, 0]).map((value) => score(value, tournament)).join("–");
  const title = t("Game {number}: {result}", { number: index + 1, result: text });
  return h(href ? "a.tag" : "span.tag", { href, title, "aria-label": href && title }, text);
}
