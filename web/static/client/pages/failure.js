// What stands in for a page that could not be opened.

import { leave, SignInForm } from "../account/sign-in.js";
import { StoredResult, Unavailable } from "../game/unavailable.js";
import { ApiError, session } from "../lib/api.js";
import { t } from "../lib/language.js";
import { clearComplaint } from "../lib/messages.js";
import { reload, signInPath } from "../lib/navigation.js";
import { whySignedOut } from "../lib/session-user.js";
import { Button } from "../ui/controls.js";
import { h } from "../ui/h.js";
import { useTitle } from "../ui/hooks.js";
import { useLayoutEffect } from "../vendor/hooks.js";

/** By page, for what may be private. The server answers an outsider as if it did not exist. @type {Record<string, string>} */
const PRIVATE = { game: t("Sign in to open this game"), invite: t("Sign in to open this invite"), tournament: t("Sign in to open this tournament") };

/** @param {{ error: Error, page: string }} props */
export function Failure({ error, page }) {
  const status = error instanceof ApiError && error.status;
  const mayBePrivate = status === 404 && page in PRIVATE;
  const user = session.user();
  if (error instanceof Unavailable) return h(WithoutRules, { error, page });
  if (page === "lobby") return h(Notice, { title: t("That did not work"), reason: error.message });
  if ((mayBePrivate && (!user || user.guest)) || (status === 401 && !user)) return h(MustSignIn, { page });
  return h(
    Notice,
    { title: t("That did not work"), reason: error.message },
    mayBePrivate && user && h("p.quiet", null, t("You are signed in as {username}. The link may be for another account.", { username: user.username })),
    h(
      "div.row",
      null,
      mayBePrivate && h(Button, { action: () => leave().then(reload) }, t("Use another account")),
      status !== 404 && h(Button, { action: reload }, t("Try again")),
      h("a", { href: "/" }, t("Go to the home page")),
    ),
  );
}

/** @param {{ error: Unavailable, page: string }} props */
function WithoutRules({ error: { game, message }, page }) {
  const over = game.status === "finished";
  return h(
    Notice,
    { title: over ? t("The game is over.") : t("Paused"), reason: message },
    over && h(StoredResult, { game }),
    h("div.row", null, !over && h(Button, { action: reload }, t("Try again")), page !== "lobby" && h("a", { href: "/" }, t("Go to the home page"))),
  );
}

/** @param {{ page: string }} props */
function MustSignIn({ page }) {
  const reason = whySignedOut();
  // The dock gives the same reason.
  useLayoutEffect(clearComplaint, []);
  return h(
    Notice,
    { title: reason ? t("You have been signed out") : (PRIVATE[page] ?? t("Sign in to open this page")), reason },
    !reason && page in PRIVATE && h("p", null, t("It may be private. If it is not yours, check the link.")),
    h(SignInForm, { onSignedIn: reload }),
    !reason && !(page in PRIVATE) && h("a", { href: signInPath() }, t("Register")),
  );
}

/** @param {{ title: string, reason: string | null, children?: Content }} props */
function Notice({ title, reason, children }) {
  useTitle(title);
  return h("div.narrow.panel.stack", null, h("h1", null, title), reason && h("p", { role: "alert" }, reason), children);
}
