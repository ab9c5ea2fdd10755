// What a visitor gets in place of any page of a members-only server.

import { joinCode } from "../account/join-code.js";
import { SignInForm } from "../account/sign-in.js";
import { t } from "../lib/language.js";
import { clearComplaint } from "../lib/messages.js";
import { reload, signInPath } from "../lib/navigation.js";
import { whySignedOut } from "../lib/session-user.js";
import { h } from "../ui/h.js";
import { useTitle } from "../ui/hooks.js";
import { useLayoutEffect } from "../vendor/hooks.js";

export const load = () => ({ reason: whySignedOut() });

/** @param {ReturnType<typeof load>} props */
export default function MembersOnlyPage({ reason }) {
  useTitle(t("Sign in"));
  // The dock gives the same reason.
  useLayoutEffect(clearComplaint, []);
  return h(
    "div.narrow.panel.stack",
    null,
    h("h1", null, t("Sign in")),
    reason && h("p", { role: "alert" }, reason),
    joinCode()
      ? h("a", { href: signInPath() }, t("New here? Use your join link"))
      : h("p", null, t("This server is for members only. To join, ask for a join link.")),
    h(SignInForm, { onSignedIn: reload }),
  );
}
