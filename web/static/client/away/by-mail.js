// Turns mail on without leaving the game. It asks for whatever the account still lacks.

import { call, get, post, updateUser } from "../lib/api.js";
import { t } from "../lib/language.js";
import { toast } from "../lib/messages.js";
import { Button } from "../ui/controls.js";
import { openDialog } from "../ui/dialogs.js";
import { Field, Form } from "../ui/forms.js";
import { h } from "../ui/h.js";
import { useState } from "../vendor/hooks.js";
import { saveLanguage } from "./push.js";

/** Gives the sentence that says what happens next. @param {Api.Me} me */
async function turnMailOn({ email }) {
  await saveLanguage();
  const { email_confirmed } = await call("PATCH", "/me/notifications", { email: true });
  return email_confirmed ? t("We will mail you.") : t("Follow the link that we have sent to {email}.", { email });
}

/** A guest gets an account with it. @param {Fields} fields */
async function saveAddress({ username, email, password }) {
  // An earlier try may have made the account, and then failed or lost its answer.
  const { guest } = await get("/me");
  const me = await (guest ? post("/me/claim", { username, email, password }) : call("PATCH", "/me", { email, password }));
  updateUser(me);
  return me;
}

/** @param {{ me: Api.Me }} props */
function Credentials({ me }) {
  /** @param {string} autocomplete */
  const password = (autocomplete) => h("input", { name: "password", type: "password", required: true, autocomplete });
  if (!me.guest)
    return me.has_password && h(Field, { label: t("Current password"), help: t("It is needed to change your email.") }, password("current-password"));
  return [
    h(Field, { label: t("Username") }, h("input", { name: "username", required: true, autocomplete: "username", autocapitalize: "none" })),
    h(Field, { label: t("Password"), help: t("Eight characters or more.") }, password("new-password")),
  ];
}

/** @param {{ me: Api.Me, done(): void, close(): void }} props */
function AddressForm({ me, done, close }) {
  const [nextStep, setNextStep] = useState("");
  /** @param {Fields} fields */
  async function submit(fields) {
    setNextStep(await turnMailOn(await saveAddress(fields)));
    done();
  }
  if (nextStep) {
    return [
      h("p", { role: "status", tabindex: -1, ref: (/** @type {HTMLElement | null} */ line) => line?.focus() }, nextStep),
      h(Button, { look: ".primary", action: close }, t("Back to the game")),
    ];
  }
  return h(
    Form,
    { submit },
    me.guest && h("p", null, t("Mail needs an account. You keep this game and all your others.")),
    h(Field, { label: t("Email") }, h("input", { name: "email", type: "email", required: true, autocomplete: "email" })),
    h(Credentials, { me }),
    h("div.row", null, h(Button, { action: close }, t("Cancel")), h("button.primary", null, t("Turn mail on"))),
  );
}

/** @param {() => void} done Called once mail is on. */
export async function askForMail(done) {
  const me = await get("/me");
  if (!me.email) return openDialog(t("Hear of your turn by mail"), (close) => h(AddressForm, { me, done, close }));
  toast(await turnMailOn(me));
  done();
}
