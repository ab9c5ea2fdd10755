// The account page's part for those who write programs. It asks the server for nothing until it is opened.

import { PasswordField } from "../account/fields.js";
import { setAccount } from "../account/state.js";
import { post } from "../lib/api.js";
import { rich, t } from "../lib/language.js";
import { sentences, shownName } from "../lib/words.js";
import { Button, Panel } from "../ui/controls.js";
import { openDialog } from "../ui/dialogs.js";
import { Form } from "../ui/forms.js";
import { h } from "../ui/h.js";
import { useState } from "../vendor/hooks.js";
import { Tokens } from "./tokens.js";
import { Webhooks } from "./webhooks.js";

/** @param {{ me: Api.Me, passwordChanges: number }} props A new password revokes the tokens and switches the webhooks off, so they are read again. */
export function Programs({ me, passwordChanges }) {
  const [wasOpened, setOpened] = useState(false);
  return h(
    "details.programs",
    { onToggle: () => setOpened(true) },
    h("summary", null, t("For programmers")),
    wasOpened &&
      h(
        "div.stack",
        { key: passwordChanges },
        h("p.quiet", null, rich(t("Let a program of yours read or play through {api}."), { api: h("a", { href: "/api/docs" }, t("the API")) })),
        h("div.columns", null, h(Tokens), h(Webhooks), h(BotAccount, { me })),
      ),
  );
}

/** @param {Api.Me} me */
const botTerms = (me) => t("Everybody sees it as “{name}”, and none of its games is ranked.", { name: shownName({ ...me, is_bot: true }) });

/** @param {{ me: Api.Me }} props */
const BotAccount = ({ me }) =>
  h(
    Panel,
    { title: t("Bot account") },
    me.is_bot
      ? h("p", null, sentences(t("This is a bot account."), botTerms(me)))
      : [
          h(
            "p.quiet",
            null,
            t("A program that plays by itself should have an account of its own, marked as a bot. An account with a ranked game cannot become one."),
          ),
          h(Button, { action: () => askToBecomeBot(me) }, t("Make this a bot account…")),
        ],
  );

/** @param {Api.Me} me */
function askToBecomeBot(me) {
  openDialog(t("Make this a bot account for good?"), (close) =>
    h(
      Form,
      { submit: (fields) => post("/me/bot", fields).then(setAccount).then(close) },
      h("p", null, h("b", null, t("This cannot be undone."))),
      h("p", null, sentences(botTerms(me), t("If you play on this account yourself, register another for your program."))),
      me.has_password && h(PasswordField, {}),
      h("div.row", null, h(Button, { action: close }, t("Go back")), h("button.danger", null, t("Make it a bot"))),
    ),
  );
}
