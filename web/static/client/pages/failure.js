// What stands in for a page that could not be opened.

import { ApiError, session } from "../lib/api.js";
import { t } from "../lib/language.js";
import { signInPath } from "../lib/navigation.js";
import { h } from "../ui/h.js";

/** @param {{ error: Error, page: string }} props */
export function Failure({ error, page }) {
  return h(
    "div.narrow.panel.stack",
    null,
    h("h1", null, t("That did not work")),
    h("p", { role: "alert" }, error.message),
    error instanceof ApiError && error.status === 404 && page !== "lobby" && !session.user() && h("a", { href: signInPath() }, t("Sign in, if it is yours")),
  );
}
