// A field for usernames, with commas between them. It completes the last one, or offers recent opponents.

import { beSomebody, get, session } from "./api.js";
import { coalesced } from "./coalesced.js";
import { h, show } from "./dom.js";
import { hidesUsername, shownName } from "./old-words.js";
import { loadFailure } from "./paged.js";
import { button, field } from "./ui.js";

const OFFERED = 8;

/** @param {string} label @param {string} name */
export function namesField(label, name) {
  const input = h("input", { name, autocapitalize: "none", autocomplete: "off", oninput: () => suggest() });
  const offers = h("div.row.offers", { role: "group", "aria-label": "Suggested players", "aria-live": "polite" });
  const typed = () => input.value.split(",").map((part) => part.trim());

  /** @param {Api.User} user */
  function choose({ username }) {
    input.value = [...typed().slice(0, -1).filter(Boolean), username, ""].join(", ");
    input.focus();
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }

  /** @param {string} text */
  async function lookUp(text) {
    if (!text) return session.user() ? (await get("/me/opponents")).results : [];
    // Searching needs a token, as does the table that comes next.
    await beSomebody();
    return (await get(`/users?search=${encodeURIComponent(text)}&limit=${OFFERED * 2}`)).results;
  }

  /** @param {Api.User} user */
  const offer = (user) => button(".small", () => choose(user), null, shownName(user), hidesUsername(user) && h("small", null, ` ${user.username}`));

  /** @type {() => Promise<void>} */
  const suggest = coalesced(async () => {
    const taken = typed().map((part) => part.toLowerCase());
    taken.pop();
    const text = typed().at(-1) ?? "";
    try {
      const found = (await lookUp(text)).filter((user) => user.id !== session.user()?.id && !taken.includes(user.username.toLowerCase()));
      const caption = found.length ? !text && "Recent:" : text && "No player's name has that in it.";
      show(offers, caption && h("small", null, caption), found.slice(0, OFFERED).map(offer));
    } catch (error) {
      show(offers, loadFailure("Names", error, suggest));
    }
  });

  suggest();
  return [field(label, input, "Type a name and pick the player. Put commas between usernames."), offers];
}
