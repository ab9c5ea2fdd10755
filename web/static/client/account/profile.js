import { call } from "../lib/api.js";
import { t } from "../lib/language.js";
import { LANGUAGES, speak } from "../lib/language-choice.js";
import { toast } from "../lib/messages.js";
import { go } from "../lib/navigation.js";
import { chosenLanguage } from "../lib/storage.js";
import { playerPath } from "../lib/words.js";
import { Button, Panel } from "../ui/controls.js";
import { Field, Form, Select } from "../ui/forms.js";
import { h } from "../ui/h.js";
import { leave } from "./sign-in.js";
import { setAccount } from "./state.js";

/** @param {Fields} fields */
async function save(fields) {
  const saved = await call("PATCH", "/me", fields);
  await setAccount(saved);
  // The account may have had no language, and this browser one of its own.
  if (!saved.language) await speak(null);
  toast(t("Your profile is saved."));
}

/** @param {{ me: Api.Me }} props */
export function Profile({ me }) {
  const languages = [["", t("As my browser says")], ...Object.entries(LANGUAGES)];
  const signOut = (/** @type {boolean} */ everywhere) => () => leave(everywhere).then(() => go("/"));
  return h(
    Panel,
    { title: t("Profile") },
    !me.guest &&
      h("p.field", null, h("span", null, t("Username")), h("bdi", null, me.username), h("small", null, t("You sign in with it, and others invite you by it."))),
    h(
      Form,
      { submit: save },
      h(Field, { label: t("Display name") }, h("input", { name: "display_name", defaultValue: me.display_name, maxlength: 64 })),
      h(Field, { label: t("Language") }, h(Select, { name: "language", choices: languages, chosen: me.language ?? chosenLanguage() ?? "" })),
      h("button", null, t("Save")),
    ),
    !me.guest && [
      h("a", { href: playerPath(me) }, t("Your ratings")),
      h("div.row", null, h(Button, { action: signOut(false) }, t("Sign out")), h(Button, { action: signOut(true) }, t("Sign out everywhere"))),
    ],
  );
}
