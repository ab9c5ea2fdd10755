// The browser tab's title and icon, which count what waits for the player.

import { title, waitingCount } from "../lib/messages.js";
import { present } from "../lib/present.js";

/** @param {number} count */
function badge(count) {
  const figure = `<text x="30" y="46" font-family="sans-serif" font-size="44" font-weight="700" text-anchor="middle" fill="#fff">${count > 9 ? "9+" : count}</text>`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 60 60"><rect width="60" height="60" rx="14" fill="#c8371f"/>${figure}</svg>`;
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

export function keepTabCurrent() {
  const icon = /** @type {HTMLLinkElement} */ (present(document.querySelector("link[rel=icon]")));
  const [site, plainIcon] = [document.title, icon.href];
  function update() {
    const count = waitingCount.value;
    document.title = `${count ? `(${count}) ` : ""}${title.value ? `${title.value} · ` : ""}${site}`;
    const href = count ? badge(count) : plainIcon;
    if (icon.href !== href) icon.href = href;
  }
  title.subscribe(update);
  waitingCount.subscribe(update);
}
