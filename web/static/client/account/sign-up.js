import { t } from "../lib/language.js";
import { Panel } from "../ui/controls.js";
import { Form } from "../ui/forms.js";
import { h } from "../ui/h.js";
import { claim, register } from "./creating.js";
import { EmailField, NewPasswordField, UsernameField } from "./fields.js";

/** A visitor registers, and a guest keeps their games. @param {{ guest: boolean, onDone(): unknown }} props */
export const SignUp = ({ guest, onDone }) =>
  h(
    Panel,
    { title: guest ? t("Keep your games") : t("Register") },
    guest && h("p.quiet", null, t("You are a guest. Choose a name and a password to keep your games, and to play ranked ones.")),
    h(
      Form,
      { submit: (fields) => (guest ? claim : register)(fields).then(onDone) },
      h(UsernameField, {}),
      h(NewPasswordField, { name: "password", label: t("Password") }),
      h(EmailField, { help: t("Optional. Without one, only the staff can reset a forgotten password.") }),
      h("button.primary", null, guest ? t("Create my account") : t("Register")),
    ),
  );
