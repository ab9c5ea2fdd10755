// Making, listing and revoking personal tokens.

import { call, post, serverNow } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { button, confirmThen, field, form, panel, select, toast } from "../lib/ui.js";
import { moment, ownList, showOnce, unlessGone } from "./parts.js";

const SCOPES = { read: "Only read games and invites", play: "Read, and play as me" };
const TERMS = [
  ["", "Never"],
  ["7", "In 7 days"],
  ["30", "In 30 days"],
  ["90", "In 90 days"],
  ["365", "In a year"],
];
const DAY_MS = 86_400_000;

/** @param {Api.PersonalToken} token */
function life({ last_used_at: used, expires_at: expires }) {
  const end = expires ? `${Date.parse(expires) > serverNow() ? "Expires" : "Expired"} ${moment(expires)}.` : "Never expires.";
  return `${used ? `Last used in the hour from ${moment(used)}.` : "Never used."} ${end}`;
}

export function tokensPanel() {
  /** @param {Api.PersonalToken} token */
  const revoke = ({ id, name }) =>
    confirmThen(`Revoke “${name}”?`, "A program that uses it stops working at once.", "Revoke", async () => {
      await call("DELETE", `/me/tokens/${id}`).catch(unlessGone);
      await list.load();
      toast("The token is revoked.");
    });

  /** @param {Api.PersonalToken} token @returns {Child} */
  const row = (token) =>
    h(
      "li.row",
      { "data-key": token.id },
      h("div.stack.tight.grow", null, h("b", null, token.name), h("small", null, `${SCOPES[token.scopes.includes("play") ? "play" : "read"]}. ${life(token)}`)),
      button(".small", () => revoke(token), { "aria-label": `Revoke ${token.name}` }, "Revoke"),
    );

  /** @param {Fields} fields */
  async function make({ name, scope, days }) {
    const expires_at = days ? new Date(serverNow() + Number(days) * DAY_MS).toISOString() : null;
    const { token } = await post("/me/tokens", { name, scopes: [scope], expires_at });
    showOnce(maker, "Your new token", token);
    await list.load();
  }

  const list = ownList("/me/tokens", "Your tokens", "You have no tokens.", row);
  const maker = form(
    make,
    field("Name", h("input", { name: "name", required: true, maxlength: 64, autocomplete: "off" }), "To remind you which program has it."),
    field("It may", select({ name: "scope" }, Object.entries(SCOPES))),
    field("It expires", select({ name: "days" }, TERMS)),
    h("button", null, "Make a token"),
  );
  return panel(
    "Personal tokens",
    h("p.quiet", null, "A program signs in with one, and can never change your account. A new password, or signing out everywhere, revokes them all."),
    list.node,
    maker,
  );
}
