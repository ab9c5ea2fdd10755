import { stopPush } from "../away/push.js";
import { call, forgetSession, get } from "../lib/api.js";
import { t } from "../lib/language.js";
import { download, go } from "../lib/navigation.js";
import { Button, Panel } from "../ui/controls.js";
import { openDialog } from "../ui/dialogs.js";
import { Form } from "../ui/forms.js";
import { h } from "../ui/h.js";
import { PasswordField } from "./fields.js";

const save = async () => download("parlour-export.json", await get("/me/export"));

/** @param {Fields} fields */
async function erase(fields) {
  await call("DELETE", "/me", fields);
  forgetSession();
  await stopPush();
  await go("/");
}

/** @param {Api.Me} me */
function askToErase(me) {
  openDialog(t("Delete your account?"), (close) =>
    h(
      Form,
      { submit: erase },
      h("p", null, t("You lose the games that you are in. Your name leaves all past games and the boards. This cannot be undone.")),
      me.has_password && h(PasswordField, {}),
      h("div.row", null, h(Button, { action: close }, t("Go back")), h("button.danger", null, t("Delete"))),
    ),
  );
}

/** @param {{ me: Api.Me }} props */
export const YourData = ({ me }) =>
  h(
    Panel,
    { title: t("Your data") },
    h(Button, { action: save }, t("Download my data")),
    h(Button, { look: ".subtle", action: () => askToErase(me) }, t("Delete my account")),
  );
