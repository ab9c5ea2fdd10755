// A field for usernames, with commas between them. It completes the last one, or offers recent opponents.

import { beSomebody, get, session } from "../lib/api.js";
import { t } from "../lib/language.js";
import { present } from "../lib/present.js";
import { hidesUsername, shownName } from "../lib/words.js";
import { Button, LoadFailure } from "../ui/controls.js";
import { Field } from "../ui/forms.js";
import { h } from "../ui/h.js";
import { useLoad } from "../ui/hooks.js";
import { useRef } from "../vendor/hooks.js";

const OFFERED = 8;

/** A Chinese keyboard types its own commas. @param {string} text */
const parts = (text) => text.split(/[,，、]/).map((part) => part.trim());

/** The usernames in the field's value. @param {string} text */
export const usernamesIn = (text) => parts(text).filter(Boolean);

/** @param {string} search */
async function lookUp(search) {
  if (!search) return session.user() ? (await get("/me/opponents")).results : [];
  // Searching needs a token, as does the table that comes next.
  await beSomebody();
  return (await get(`/users?search=${encodeURIComponent(search)}&limit=${OFFERED * 2}`)).results;
}

/** The players to offer for the last name in `text`. @param {string} text */
async function suggestionsFor(text) {
  const earlier = parts(text);
  const search = earlier.pop() ?? "";
  const taken = earlier.map((name) => name.toLowerCase());
  const users = (await lookUp(search)).filter((user) => user.id !== session.user()?.id && !taken.includes(user.username.toLowerCase()));
  return { search, users: users.slice(0, OFFERED) };
}

/** @param {{ label: string, name: string, first?: string }} props `first` is only how it starts. */
export function NamesField({ label, name, first = "" }) {
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));
  const { data, error, reload } = useLoad(() => suggestionsFor(input.current?.value ?? first));

  /** @param {Api.User} user */
  function choose({ username }) {
    const field = present(input.current);
    field.value = [...parts(field.value).slice(0, -1).filter(Boolean), username, ""].join(", ");
    field.focus();
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }

  /** @param {Api.User} user */
  const offer = (user) =>
    h(Button, { key: user.id, look: ".small", action: () => choose(user) }, shownName(user), hidesUsername(user) && h("small", null, ` ${user.username}`));
  const { search = "", users = [] } = data ?? {};
  const caption = users.length ? !search && t("Recent:") : search && t("No player's name has that in it.");
  return [
    h(
      Field,
      { label, help: t("Type a name and pick the player. Put commas between usernames.") },
      h("input", { name, defaultValue: first, ref: input, autocapitalize: "none", autocomplete: "off", onInput: reload }),
    ),
    h(
      "div.row.offers.steady",
      { role: "group", "aria-label": t("Suggested players"), "aria-live": "polite" },
      error ? h(LoadFailure, { sentence: t("Names could not be loaded."), error, retry: reload }) : [caption && h("small", null, caption), users.map(offer)],
    ),
  ];
}
