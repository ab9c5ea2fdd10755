// The line above the board, which says whose turn it is and why a tap was refused.

import { list, t, tn } from "../lib/language.js";
import { present } from "../lib/present.js";
import { isYou, sentences } from "../lib/words.js";
import { h } from "../ui/h.js";
import { useLayoutEffect, useRef } from "../vendor/hooks.js";
import { Clock } from "./clock.js";
import { verdict } from "./story.js";

/** @import { Live } from "./live.js" */

const SIZES = ["1rem", "0.92rem", "0.84rem", "0.76rem", "0.7rem"];

/** Shrinks a box's text until it fits its parent, whose height is fixed so that the board below stays put. @param {HTMLElement} box */
function fit(box) {
  for (const size of SIZES) {
    box.style.fontSize = size;
    if (box.offsetHeight <= present(box.parentElement).offsetHeight) return;
  }
}

/** @param {Live} live */
function headline(live) {
  const { game, story } = live;
  if (live.over && story.ending) return verdict(story.ending, story.names, story.sides);
  if (!live.caughtUp || game.status === "finished") return live.told(live.shown) ?? t("Loading…");
  if (game.you?.legal_actions.length) return t("Your turn");
  if (game.you && game.seats[game.you.seat].out) return t("You are out. The others play on.");
  return t("Waiting for {names}", { names: list(story.names.filter((name, seat) => game.seats[seat].awaiting && !isYou(name))) });
}

/** The last thing that the player missed, until their next move. @param {Live} live @param {boolean} firstVisit */
export function whatWasMissed(live, firstVisit) {
  const { missed } = live;
  const last = missed && live.caughtUp && live.shown <= missed.to && live.told(missed.to);
  if (!last) return null;
  const earlier = missed.to - missed.from;
  return sentences(
    firstVisit && !live.game.you?.moves ? t("So far: {last}", { last }) : t("Since you were last here: {last}", { last }),
    earlier > 0 && tn("({count} earlier step under Moves)", "({count} earlier steps under Moves)", earlier),
  );
}

/** A `note` takes the place of the `outcome`. @param {{ live: Live, won: boolean, note: Content, outcome: Content, children: Content }} props */
export function Status({ live, won, note, outcome, children }) {
  const ref = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => fit(present(ref.current)));
  return h(
    "div.row.status",
    { class: { won } },
    h(
      "div.grow.words",
      { ref },
      h("h2", { id: "status", tabindex: -1 }, won ? t("You win!") : headline(live)),
      h("p.outcome", { "aria-live": "polite" }, !note && outcome),
      h("p.hint", { "aria-live": "polite" }, note),
    ),
    h("div.row.steady", null, children),
    h(Clock, { game: live.game }),
  );
}
