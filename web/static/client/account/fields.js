// The fields that the account's forms share.

import { t } from "../lib/language.js";
import { Field } from "../ui/forms.js";
import { h } from "../ui/h.js";
import { SENDS_MAIL } from "./server.js";

/** @param {{ username?: string }} props */
export const UsernameField = ({ username }) =>
  h(
    Field,
    { label: t("Username") },
    h("input", { name: "username", defaultValue: username, required: true, autocomplete: "username", autocapitalize: "none" }),
  );

/** @param {{ label?: string }} props */
export const PasswordField = ({ label = t("Password") }) =>
  h(Field, { label }, h("input", { name: "password", type: "password", required: true, autocomplete: "current-password" }));

/** @param {{ name?: string, label?: string }} props */
export const NewPasswordField = ({ name = "new_password", label = t("New password") }) =>
  h(Field, { label, help: t("Eight characters or more.") }, h("input", { name, type: "password", required: true, autocomplete: "new-password" }));

/** @param {{ email?: string, help: string }} props `help` is for a server that sends mail. */
export const EmailField = ({ email, help }) =>
  h(
    Field,
    { label: t("Email"), help: SENDS_MAIL ? help : t("Optional. This server sends no mail, so its staff reset forgotten passwords.") },
    h("input", { name: "email", type: "email", defaultValue: email, autocomplete: "email" }),
  );
