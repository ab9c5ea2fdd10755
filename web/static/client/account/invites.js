import { call } from "../lib/api.js";
import { t } from "../lib/language.js";
import { toast } from "../lib/messages.js";
import { Panel } from "../ui/controls.js";
import { Field, Form, Select } from "../ui/forms.js";
import { h } from "../ui/h.js";
import { setAccount } from "./state.js";

/** @param {Fields} fields */
async function save(fields) {
  await setAccount(await call("PATCH", "/me", fields));
  toast(t("Your choice of who can invite you is saved."));
}

/** A guest has no friends, and so no choice. @param {{ me: Api.Me }} props */
export function InvitesChoice({ me }) {
  if (me.guest) return null;
  const choices = Object.entries({ anyone: t("Anyone"), friends: t("Only friends") });
  return h(
    Panel,
    { title: t("Invites") },
    h(
      Form,
      { submit: save },
      h(
        Field,
        { label: t("Who can invite you"), help: t("This covers rematches too. You can still invite anyone, and join any open table.") },
        h(Select, { name: "invites_from", choices, chosen: me.invites_from }),
      ),
      h("button", null, t("Save")),
    ),
  );
}
