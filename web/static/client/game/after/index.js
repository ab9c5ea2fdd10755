// What a finished game adds to its page: the result, the replay, the analysis and the check of the draws.

import { BefriendOpponents } from "../../friends/button.js";
import { ApiError, get } from "../../lib/api.js";
import { t } from "../../lib/language.js";
import { isYou } from "../../lib/words.js";
import { Panel } from "../../ui/controls.js";
import { Drawn } from "../../ui/drawn.js";
import { h } from "../../ui/h.js";
import { useLoad } from "../../ui/hooks.js";
import { Dock, part } from "../../ui/layout.js";
import { useLayoutEffect } from "../../vendor/hooks.js";
import { Analysis, choicesOf, linkTo } from "./analysis.js";
import { confetti } from "./cheer.js";
import { Fairness } from "./fairness.js";

export { shareResult } from "./cheer.js";
export { outcomeOf, Result } from "./result.js";

/** @import { Story } from "../story.js" */
/** @typedef {{ at: number, mistake?: { seat: number, decision: Api.Decision } }} Position */

/** @param {Position} position @param {Story} story */
export function remarkOn({ at, mistake }, story) {
  if (!mistake) return story.moments[at].text;
  const values = { name: story.names[mistake.seat], ...choicesOf(mistake.decision, mistake.seat, story) };
  return isYou(values.name) ? t("You chose: {made}. Better: {better}.", values) : t("{name} chose: {made}. Better: {better}.", values);
}

/** It is in the dock, so that it stays under the finger whatever the board does. @param {{ story: Story, at: number, seek(position: Position): void }} props */
export function Replay({ story, at, seek }) {
  const last = story.moments.length - 1;
  /** Not a `Button`, which would ignore every second one of quick clicks. @param {string} label @param {string} symbol @param {number} to */
  const step = (label, symbol, to) =>
    h("button", { "aria-label": label, "aria-disabled": to < 0 || to > last, onClick: () => to >= 0 && to <= last && seek({ at: to }) }, symbol);
  /** @param {{ currentTarget: HTMLInputElement }} event */
  const onInput = (event) => seek({ at: Number(event.currentTarget.value) });
  return h(
    Dock,
    null,
    h(
      "section.strip.replay",
      { "aria-label": t("Replay") },
      h("b", { "aria-hidden": true }, t("Replay")),
      h("input.grow", { type: "range", max: last, value: at, "aria-label": t("Moment"), "aria-valuetext": story.moments[at].text, onInput }),
      step(t("Step back"), "‹", at - 1),
      step(t("Step forward"), "›", at + 1),
    ),
  );
}

/** Goes to a moment of the replay from far down the page. @param {(position: Position) => void} seek @param {Position} to */
function jump(seek, to) {
  seek(to);
  part("status").focus();
  part("page").scrollTo({ top: 0 });
}

/** What the board itself has to say about the game. @param {{ game: Api.Game, story: Story, seek(position: Position): void }} props */
export const Review = ({ game, story, seek }) =>
  h(Drawn, { tag: "div.stack.review", content: () => story.board.review(story.moments, game, story.names, (at) => jump(seek, { at })) });

/** @param {{ game: Api.Game, story: Story, celebrate: boolean, seek(position: Position): void }} props */
export function Panels({ game, story, celebrate, seek }) {
  const { data: analysis, error } = useLoad(() => get(`/games/${game.id}/analysis`));
  useLayoutEffect(() => void (celebrate && confetti()), []);

  /** Puts the replay just before the mistake that the link names, if it names one. @param {string} link */
  function follow(link) {
    for (const { seat, decisions } of analysis?.seats ?? []) {
      const decision = decisions.find((item) => item.loss > 0 && linkTo(item) === link);
      if (decision) jump(seek, { at: story.before(decision.seq), mistake: { seat, decision } });
    }
  }
  useLayoutEffect(() => {
    const followAddress = () => follow(location.hash);
    followAddress();
    addEventListener("hashchange", followAddress);
    return () => removeEventListener("hashchange", followAddress);
  }, [analysis]);

  const waiting = !error || (error instanceof ApiError && error.temporary);
  return [
    h(BefriendOpponents, { game }),
    h(
      Panel,
      { title: t("Luck and skill") },
      analysis ? h(Analysis, { analysis, story, follow }) : h("p.quiet", null, waiting ? t("Working it out…") : error.message),
    ),
    h(Fairness, { game, story }),
  ];
}
