// Celebrating a win, and sharing a result.

import { t } from "../../lib/language.js";
import { toast } from "../../lib/messages.js";
import { site } from "../../lib/site.js";
import { ordinal, seatNames } from "../../lib/words.js";
import { Button } from "../../ui/controls.js";
import { openDialog } from "../../ui/dialogs.js";
import { h } from "../../ui/h.js";
import { placings, tellPlacing } from "./placings.js";

const PIECES = 60;
const MEDALS = ["🥇", "🥈", "🥉"];

export function confetti() {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const pieces = Array.from({ length: PIECES }, () => document.createElement("i"));
  const sky = Object.assign(document.createElement("div"), { className: "confetti", ariaHidden: "true" });
  sky.append(...pieces);
  document.body.append(sky);
  const falls = pieces.map((piece) => {
    const x = 100 * Math.random();
    const path = { translate: [`${x}vw -5vh`, `${x + 30 * Math.random() - 15}vw 105vh`], rotate: ["0deg", `${1400 * Math.random() - 700}deg`] };
    return piece.animate(path, { duration: 1600 + 1400 * Math.random(), delay: 600 * Math.random(), easing: "ease-in", fill: "both" }).finished;
  });
  Promise.allSettled(falls).then(() => sky.remove());
}

/**
 * Shares the standings as a message. A private game's link opens for nobody else, so it names the site.
 * @param {Api.Game} game @param {Board} board @param {string} title
 */
export async function shareResult(game, board, title) {
  const names = seatNames(game.seats);
  const lines = placings(game).map((placing) => `${MEDALS[placing.rank - 1] ?? ordinal(placing.rank)} ${tellPlacing(placing, names, board)}`);
  const text = [t("{game} at {site}", { game: title, site: site.name }), ...lines, game.public ? `${location.origin}/games/${game.id}` : location.origin].join(
    "\n",
  );
  try {
    if (navigator.share) return await navigator.share({ text });
    await navigator.clipboard.writeText(text);
    toast(t("The result is copied. Paste it anywhere."));
  } catch (error) {
    if (error instanceof DOMException && error.name === "AbortError") return;
    // Plain HTTP has neither sharing nor a clipboard.
    const onFocus = (/** @type {{ currentTarget: HTMLTextAreaElement }} */ event) => event.currentTarget.select();
    const box = h("textarea", { readonly: true, rows: lines.length + 3, "aria-label": t("The result"), value: text, onFocus });
    openDialog(t("Copy the result"), (close) => [box, h(Button, { action: close }, t("Close"))]);
  }
}
