// Who meets whom in one round.

import { t, tc } from "../lib/language.js";
import { Button } from "../ui/controls.js";
import { h } from "../ui/h.js";
import { isViewer, Name } from "./names.js";
import { score } from "./words.js";

/** @import { Follower, View } from "./follower.js" */

/** The address of a pairing's game, if the viewer may see it. @param {Api.Tournament} tournament @param {Api.Pairing} pairing */
export const gamePath = (tournament, { game, players }) => (game && (tournament.public || players.some(isViewer)) ? `/games/${game}` : null);

/** @param {{ follower: Follower }} props */
export function Pairings({ follower }) {
  const view = follower.value;
  const { tournament, pairings, round, own } = view;
  const rows = pairings.rows.filter((pairing) => pairing.round === round);
  if (own.pairing?.round === round && !rows.includes(own.pairing)) rows.push(own.pairing);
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
    h(
      "ol.pairings",
      null,
      rows.map((pairing) => h(Pairing, { key: `${round} ${pairing.table}`, view, pairing })),
    ),
    pairings.more && h(Button, { look: ".small", action: () => follower.showMore("pairings") }, t("Show more")),
  );
}

/** @param {{ view: View, pairing: Api.Pairing }} props */
function Pairing({ view: { tournament, nameOf }, pairing }) {
  const { players, points, game, table } = pairing;
  const [href, own] = [gamePath(tournament, pairing), players.some(isViewer)];
  const live = !href ? tc("pairing", "Playing") : own ? tc("pairing", "Play") : tc("pairing", "Watch");
  const text = points?.map(score).join("–") ?? (game ? live : tc("pairing", "Starting"));
  return h(
    "li",
    { class: { own } },
    h("span.rank", null, table),
    h(Name, { user: players[0], nameOf }),
    h(href ? "a.result" : "span.result", { href }, text, points && !game && players[1] && h("small", null, " ", t("forfeit"))),
    players[1] ? h(Name, { user: players[1], nameOf }) : h("span.quiet", null, t("Bye")),
  );
}
