// Celebrating a win, and sharing a result.

import { h } from "../lib/dom.js";
import { ordinal, seatNames } from "../lib/old-words.js";
import { button, dialog, toast } from "../lib/ui.js";

const PIECES = 60;
const MEDALS = ["🥇", "🥈", "🥉"];

export function confetti() {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const pieces = Array.from({ length: PIECES }, () => h("i"));
  const sky = h("div.confetti", { "aria-hidden": true }, pieces);
  document.body.append(sky);
  const falls = pieces.map((piece) => {
    const x = 100 * Math.random();
    const path = { translate: [`${x}vw -5vh`, `${x + 30 * Math.random() - 15}vw 105vh`], rotate: ["0deg", `${1400 * Math.random() - 700}deg`] };
    return piece.animate(path, { duration: 1600 + 1400 * Math.random(), delay: 600 * Math.random(), easing: "ease-in", fill: "both" }).finished;
  });
  Promise.allSettled(falls).then(() => sky.remove());
}

/** The standings as a message. A private game's link opens for nobody else, so it names the site. @param {Api.Game} game @param {string} title */
function resultText(game, title) {
  const names = seatNames(game.seats);
  const placed = game.seats.flatMap(({ seat, rank, score }) => (rank ? [{ rank, text: `${names[seat]} ${score ?? ""}`.trim() }] : []));
  const lines = placed.sort((a, b) => a.rank - b.rank).map(({ rank, text }) => `${MEDALS[rank - 1] ?? ordinal(rank)} ${text}`);
  return [`${title} at Parlour`, ...lines, game.public ? `${location.origin}/games/${game.id}` : location.origin].join("\n");
}

/** @param {Api.Game} game @param {string} title */
export async function shareResult(game, title) {
  const text = resultText(game, title);
  try {
    if (navigator.share) return await navigator.share({ text });
    await navigator.clipboard.writeText(text);
    toast("The result is copied. Paste it anywhere.");
  } catch (error) {
    if (error instanceof DOMException && error.name === "AbortError") return;
    // Plain HTTP has neither sharing nor a clipboard.
    const box = h("textarea", { readonly: true, rows: text.split("\n").length + 1, "aria-label": "The result" }, text);
    dialog("Copy the result", (close) => h("div.stack", null, box, button("", close, null, "Close")));
    box.select();
  }
}
