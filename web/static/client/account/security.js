// The changes that need the password.

import { keepPush } from "../away/push.js";
import { call, post } from "../lib/api.js";
import { t } from "../lib/language.js";
import { toast } from "../lib/messages.js";
import { Panel } from "../ui/controls.js";
import { Form } from "../ui/forms.js";
import { h } from "../ui/h.js";
import { EmailField, NewPasswordField, PasswordField } from "./fields.js";
import { readAccount, setAccount } from "./state.js";

/** @param {{ me: Api.Me, onChanged(): void }} props */
export function ChangePassword({ me, onChanged }) {
  /** @param {Fields} fields @param {HTMLFormElement} form */
  async function submit(fields, form) {
    await post("/me/password", fields);
    form.reset();
    onChanged();
    toast(me.has_password ? t("Your password is changed, and other devices are signed out.") : t("Your password is set, and other devices are signed out."));
    await keepPush({ dropped: true });
    if (!me.has_password) await readAccount();
  }
  return h(
    Panel,
    { title: me.has_password ? t("Change your password") : t("Set a password") },
    h(
      Form,
      { submit },
      me.has_password && h(PasswordField, { label: t("Current password") }),
      h(NewPasswordField, {}),
      h("button", null, me.has_password ? t("Change") : t("Save")),
    ),
  );
}

/** @param {{ me: Api.Me }} props */
export function ChangeEmail({ me }) {
  /** @param {Fields} fields @param {HTMLFormElement} form */
  async function submit(fields, form) {
    const saved = await call("PATCH", "/me", fields);
    await setAccount(saved);
    form.reset();
    toast(saved.email === me.email ? t("Your email has not changed.") : t("Your email is saved."));
  }
  return h(
    Panel,
    { title: t("Change your email") },
    h(
      Form,
      { submit },
      h(EmailField, { email: me.email, help: t("For password resets, and notifications if you ask.") }),
      me.has_password && h(PasswordField, { label: t("Current password") }),
      h("button", null, t("Save")),
    ),
  );
}
