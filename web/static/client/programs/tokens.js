// Making, listing and revoking personal tokens.

import { call, everything, post, serverNow } from "../lib/api.js";
import { t, tn } from "../lib/language.js";
import { toast } from "../lib/messages.js";
import { dayAndTime, sentences } from "../lib/words.js";
import { Button, Panel } from "../ui/controls.js";
import { confirmThen } from "../ui/dialogs.js";
import { Field, Select } from "../ui/forms.js";
import { h } from "../ui/h.js";
import { useLoad } from "../ui/hooks.js";
import { OwnList, SecretMaker, unlessGone } from "./parts.js";

const SCOPES = { read: t("Only read games and invites"), play: t("Read, and play as me") };
const TERMS = [["", t("Never")], ...[7, 30, 90].map((days) => [String(days), tn("In {count} day", "In {count} days", days)]), ["365", t("In a year")]];
const DAY_MS = 86_400_000;

/** @param {Api.PersonalToken} token */
function life({ last_used_at: used, expires_at: expires }) {
  const use = used ? t("Last used in the hour from {time}.", { time: dayAndTime(used) }) : t("Never used.");
  if (!expires) return sentences(use, t("Never expires."));
  const time = dayAndTime(expires);
  return sentences(use, Date.parse(expires) > serverNow() ? t("Expires {time}.", { time }) : t("Expired {time}.", { time }));
}

/** @param {{ token: Api.PersonalToken, onGone(): Promise<void> }} props */
function Token({ token, onGone }) {
  const { id, name, scopes } = token;
  const revoke = () =>
    confirmThen(t("Revoke “{name}”?", { name }), t("A program that uses it stops working at once."), t("Revoke"), async () => {
      await call("DELETE", `/me/tokens/${id}`).catch(unlessGone);
      await onGone();
      toast(t("The token is revoked."));
    });
  return h(
    "li.row",
    null,
    h("div.stack.tight.grow", null, h("b", null, name), h("small", null, SCOPES[scopes.includes("play") ? "play" : "read"]), h("small", null, life(token))),
    h(Button, { look: ".small", action: revoke, label: t("Revoke {name}", { name }) }, t("Revoke")),
  );
}

export function Tokens() {
  const { data, error, reload } = useLoad(() => everything("/me/tokens"));
  /** @param {Fields} fields */
  async function make({ name, scope, days }) {
    const expires_at = days ? new Date(serverNow() + Number(days) * DAY_MS).toISOString() : null;
    const { token } = await post("/me/tokens", { name, scopes: [scope], expires_at });
    reload();
    return token;
  }
  const rows = data?.map((token) => h(Token, { key: token.id, token, onGone: reload }));
  return h(
    Panel,
    { title: t("Personal tokens") },
    h("p.quiet", null, t("A program signs in with one, and can never change your account. A new password, or signing out everywhere, revokes them all.")),
    h(OwnList, { rows, error, reload, empty: t("You have no tokens."), failed: t("Your tokens could not be loaded.") }),
    h(
      SecretMaker,
      { label: t("Your new token"), make },
      h(
        Field,
        { label: t("Name"), help: t("To remind you which program has it.") },
        h("input", { name: "name", required: true, maxlength: 64, autocomplete: "off" }),
      ),
      h(Field, { label: t("It may") }, h(Select, { name: "scope", choices: Object.entries(SCOPES) })),
      h(Field, { label: t("It expires") }, h(Select, { name: "days", choices: TERMS })),
      h("button", null, t("Make a token")),
    ),
  );
}
