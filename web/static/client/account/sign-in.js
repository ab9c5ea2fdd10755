// Signing in and out.

import { stopPush } from "../away/push.js";
import { ApiError, get, post, session, signIn, signOut } from "../lib/api.js";
import { t } from "../lib/language.js";
import { speakNext } from "../lib/language-choice.js";
import { toast } from "../lib/messages.js";
import { sentences } from "../lib/words.js";
import { Button } from "../ui/controls.js";
import { openDialog } from "../ui/dialogs.js";
import { Field, Form } from "../ui/forms.js";
import { h } from "../ui/h.js";
import { PasswordField, UsernameField } from "./fields.js";
import { forgetJoinCode, joinCode } from "./join-code.js";
import { ProviderButtons } from "./providers.js";
import { SENDS_MAIL } from "./server.js";

/** Signs in, so that the next page is in the account's language. @param {Api.SignInWay} how @param {object} body */
async function enter(how, body) {
  await signIn(how, body);
  // If this fails, the next page asks again.
  const me = await get("/me").catch(() => null);
  if (me?.language) speakNext(me.language);
}

/** A first sign-in makes the account, and so may need the join link. @param {Api.Schemas["Provider"]["id"]} provider @param {import("./oidc.js").Proof} proof */
export async function enterBy(provider, proof) {
  await enter(provider, { ...proof, join_code: joinCode() });
  forgetJoinCode();
}

/** @param {{ onSignedIn(): unknown, joining?: boolean }} props */
export const ProviderSignIn = ({ onSignedIn, joining }) =>
  h(ProviderButtons, {
    purpose: "sign-in",
    label: (provider) => (joining ? t("Join with {provider}", { provider }) : t("Sign in with {provider}", { provider })),
    onGoogle: (code) => enterBy("google", { code }).then(onSignedIn),
  });

export async function leave(everywhere = false) {
  await stopPush();
  await signOut(everywhere);
}

/** @param {{ onSignedIn(): unknown, username?: string }} props */
export function SignInForm({ onSignedIn, username }) {
  /** @param {Fields} fields */
  async function submit(fields) {
    try {
      await enter("login", fields);
    } catch (error) {
      const byEmail = error instanceof ApiError && error.status === 401 && /.@.+\./.test(fields.username);
      throw byEmail ? new Error(sentences(error.message, t("Sign in with your username, not your email address."))) : error;
    }
    await onSignedIn();
  }
  return [
    session.user()?.guest && h("p.quiet", null, t("Signing in leaves your games as a guest behind.")),
    h(Form, { submit }, h(UsernameField, { username }), h(PasswordField, {}), h("button.primary", null, t("Sign in"))),
    h(Button, { look: ".small", action: askForReset }, t("Forgot your password?")),
    h(ProviderSignIn, { onSignedIn }),
  ];
}

export function askForReset() {
  openDialog(t("Reset your password"), (close) => {
    if (!SENDS_MAIL) {
      return [h("p", null, t("This server sends no mail. Ask its staff for a link to reset your password.")), h(Button, { action: close }, t("Close"))];
    }
    /** @param {Fields} fields */
    async function submit(fields) {
      await post("/auth/password-reset", fields);
      close();
      toast(t("If an account has that address, a link is on its way. After three in a day, use the last one."));
    }
    return h(
      Form,
      { submit },
      h(
        Field,
        { label: t("Email"), help: t("The letter also tells you your username.") },
        h("input", { name: "email", type: "email", required: true, autocomplete: "email" }),
      ),
      h("div.row", null, h(Button, { action: close }, t("Cancel")), h("button.primary", null, t("Send the link"))),
    );
  });
}
