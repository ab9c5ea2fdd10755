// The accounts at providers that can sign in to this one.

import { call, everything, post } from "../lib/api.js";
import { t } from "../lib/language.js";
import { complain, toast } from "../lib/messages.js";
import { site } from "../lib/site.js";
import { Store } from "../lib/store.js";
import { Button, Panel } from "../ui/controls.js";
import { openDialog } from "../ui/dialogs.js";
import { Form } from "../ui/forms.js";
import { h } from "../ui/h.js";
import { useStore } from "../ui/hooks.js";
import { PasswordField } from "./fields.js";
import { ProviderButtons } from "./providers.js";
import { account, readAccount } from "./state.js";

/** @typedef {Api.Schemas["Identity"]} Identity */

const identities = new Store(/** @type {Identity[]} */ ([]));

export const readIdentities = async () => identities.set(await everything("/me/identities"));

/**
 * The password is asked for after the visit to the provider, so that it is never stored.
 * @param {Api.Schemas["Provider"]["id"]} provider @param {import("./oidc.js").Proof} proof
 */
export async function link(provider, proof) {
  const name = site.providers.find(({ id }) => id === provider)?.name;
  /** @param {Fields} fields */
  async function send(fields) {
    await post("/me/identities", { provider, ...proof, ...fields });
    toast(t("You can now sign in with {provider}.", { provider: name }));
    await Promise.all([readAccount(), readIdentities()]).catch(complain);
  }
  if (!account.value?.has_password) return send({});
  confirm(t("Link {provider}?", { provider: name }), t("Give the password of your account here to finish."), t("Link the account"), send);
}

/** @param {Identity} identity */
function askToUnlink({ id, name }) {
  /** @param {Fields} fields */
  async function send(fields) {
    await call("DELETE", `/me/identities/${id}`, fields);
    identities.set(identities.value.filter((each) => each.id !== id));
    toast(t("{provider} is no longer linked.", { provider: name }));
  }
  confirm(t("Unlink {provider}?", { provider: name }), t("You will no longer be able to sign in to this account with it."), t("Unlink"), send);
}

/** @param {string} question @param {string} explanation @param {string} yes @param {(fields: Fields) => Promise<void>} send */
function confirm(question, explanation, yes, send) {
  openDialog(question, (close) =>
    h(
      Form,
      { submit: (fields) => send(fields).then(close) },
      h("p", null, explanation),
      account.value?.has_password && h(PasswordField, {}),
      h("div.row", null, h(Button, { action: close }, t("Go back")), h("button.primary", null, yes)),
    ),
  );
}

/** @param {{ me: Api.Me }} props */
export function Identities({ me }) {
  const linked = useStore(identities);
  const unlinked = site.providers.filter(({ id }) => !linked.some(({ provider }) => provider === id));
  /** @param {Identity} identity */
  function row(identity) {
    const { id, name, subject, usable } = identity;
    // Two accounts at one provider differ only by its id for them.
    const hasTwin = linked.some((other) => other.id !== id && other.name === name);
    return h(
      "li",
      { key: id },
      h("span.name", null, hasTwin ? `${name} · ${subject}` : name),
      !usable && h("small", null, t("No longer offered")),
      h(Button, { look: ".small", action: () => askToUnlink(identity) }, t("Unlink")),
    );
  }
  return (
    linked.length + site.providers.length > 0 &&
    h(
      Panel,
      { title: t("Linked accounts") },
      h("p.quiet", null, me.guest ? t("Link an account to keep your games, with no new password.") : t("A linked account signs you in without a password.")),
      linked.length > 0 && h("ul.rows", null, linked.map(row)),
      h(ProviderButtons, {
        providers: unlinked,
        purpose: "link",
        label: (provider) => t("Link {provider}", { provider }),
        onGoogle: (code) => link("google", { code }),
      }),
    )
  );
}
