// The account page's choice of how much chat to read and write.

import { call } from "../lib/api.js";
import { t } from "../lib/language.js";
import { toast } from "../lib/messages.js";
import { site } from "../lib/site.js";
import { Panel } from "../ui/controls.js";
import { Field, Form, Select } from "../ui/forms.js";
import { h } from "../ui/h.js";
import { setAccount } from "./state.js";

/** @param {Fields} fields */
async function save(fields) {
  await setAccount(await call("PATCH", "/me", fields));
  toast(t("Your choice of chat is saved."));
}

/** @param {{ me: Api.Me }} props */
export function ChatChoice({ me }) {
  const choices = [
    ["on", t("Messages and phrases")],
    ["phrases", t("Only fixed phrases")],
    ["off", t("No chat")],
  ];
  const help = {
    on: null,
    phrases: t("This server allows only fixed phrases, so nobody here can type a message."),
    off: t("This server has chat switched off, whatever you choose."),
  }[site.chat];
  return h(
    Panel,
    { title: t("Chat") },
    h(
      Form,
      { submit: save },
      h(Field, { label: t("What you read and write"), help }, h(Select, { name: "chat", choices, chosen: me.chat })),
      h("button", null, t("Save chat choice")),
    ),
  );
}
