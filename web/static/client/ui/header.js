import { Bell } from "../alerts/bell.js";
import { sessionUser } from "../lib/api.js";
import { t } from "../lib/language.js";
import { signInPath } from "../lib/navigation.js";
import { shownName } from "../lib/words.js";
import { useLayoutEffect } from "../vendor/hooks.js";
import { Button } from "./controls.js";
import { h } from "./h.js";
import { useStore } from "./hooks.js";

/** @param {{ page: string }} props */
export function Header({ page }) {
  const user = useStore(sessionUser);
  useLayoutEffect(() => void document.getElementById("welcome")?.toggleAttribute("hidden", Boolean(user)), [user]);
  const account = page !== "account" && (!user || user.guest) ? signInPath() : "/account";
  const menu = async () => (await import("./menu.js")).openMenu(account);
  return [
    h("a.roomy", { href: "/tournaments" }, t("Tournaments")),
    h("a.roomy", { href: "/leaderboards" }, t("Leaderboards")),
    h("a.name", { id: "account", href: account }, user ? shownName(user) : t("Sign in")),
    user && h(Bell),
    h(
      Button,
      { look: ".icon", label: t("Menu"), action: menu },
      h("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: "M4 7h16M4 12h16M4 17h16" })),
    ),
  ];
}
