// A knockout's bracket: a column for each round, which scrolls sideways where they do not all fit.

import { t, tc } from "../lib/language.js";
import { Button, Panel } from "../ui/controls.js";
import { h } from "../ui/h.js";
import { useLayoutEffect, useRef } from "../vendor/hooks.js";
import { isViewer, Name } from "./names.js";
import { State } from "./pairings.js";
import { figures, remarks } from "./words.js";

/** @import { Follower, View } from "./follower.js" */

const LAST_ROUNDS = [t("Final"), t("Semi-finals"), t("Quarter-finals")];

/** @param {Api.Pairing | undefined} pairing */
const winnerOf = (pairing) => pairing?.players.find((_, seat) => pairing.points?.[seat]);

/** @param {{ follower: Follower, chart: NonNullable<View["chart"]> }} props */
export function Bracket({ follower, chart: { from, rows } }) {
  const view = follower.value;
  const [latest, rounds] = [view.tournament.round, view.tournament.rounds ?? 0];
  const frame = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    const column = frame.current?.children[latest - from];
    if (column instanceof HTMLElement) frame.current?.scrollTo({ left: column.offsetLeft });
  }, [latest, from]);

  const bySlot = new Map(rows.map((pairing) => [`${pairing.round} ${pairing.slot}`, pairing]));
  /** @param {number} round */
  function column(round) {
    const matches = Array.from({ length: 2 ** (rounds - round) }, (_, slot) => {
      const pairing = bySlot.get(`${round} ${slot}`);
      const coming = [0, 1].map((side) => winnerOf(bySlot.get(`${round - 1} ${2 * slot + side}`)));
      return h("li", { key: slot }, h(Match, { view, pairing, coming }));
    });
    const title = LAST_ROUNDS[rounds - round] ?? tc("tournament", "Round {round}", { round });
    return h("div", { key: round }, h("h3", null, title), h("ol", null, matches));
  }
  const columns = Array.from({ length: rounds - from + 1 }, (_, later) => column(from + later));
  return h(
    Panel,
    { title: t("Bracket") },
    from > 1 && h("div.row", null, h(Button, { look: ".small", action: () => follower.reread({ bracketRounds: rounds }) }, t("Show it from the first round"))),
    latest >= from && h("div.bracket", { ref: frame, tabindex: 0 }, columns),
  );
}

/** @param {{ view: View, pairing?: Api.Pairing, coming: (Api.User | undefined)[] }} props `coming` are the winners of the two matches that lead to it. */
function Match({ view, pairing, coming }) {
  const { tournament, nameOf } = view;
  const players = pairing?.players ?? coming;
  const [won, winner] = [pairing?.game ? figures(pairing, tournament) : null, winnerOf(pairing)];
  const lines = players.map((user, seat) =>
    h(
      "div.line",
      { key: seat, class: { own: user && isViewer(user), won: user && user === winner, lost: winner && user !== winner } },
      user ? h(Name, { user, nameOf }) : h("span.quiet", null, "…"),
      user && user === winner && h("span.unseen", null, t("Winner")),
      won && h("b", null, won[seat]),
    ),
  );
  // Seats go by the draw, but each name belongs on the side that it came from.
  if (coming[0] && players[1]?.id === coming[0].id) lines.reverse();
  return h("div.match", null, lines, pairing && h("small", null, h(State, { view, pairing }), " ", remarks(pairing, tournament).join(" · ")));
}
