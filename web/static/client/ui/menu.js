// Every page, and the choice of language. On a phone this is the only way to most of them.

import { language, t } from "../lib/language.js";
import { chooseLanguage, LANGUAGES } from "../lib/language-choice.js";
import { Button } from "./controls.js";
import { openDialog } from "./dialogs.js";
import { h } from "./h.js";

/** @param {string} account The account page's address. */
export function openMenu(account) {
  const pages = [
    ["/", t("Play")],
    ["/history", t("Your games")],
    ["/tournaments", t("Tournaments")],
    ["/leaderboards", t("Leaderboards")],
    ["/watch", t("Games to watch")],
    [account, t("Account")],
  ];
  const links = pages.map(([href, text]) => h("a", { key: href, href, "aria-current": href === location.pathname ? "page" : null }, text));
  const languages = Object.entries(LANGUAGES).map(([code, name]) =>
    h(Button, { key: code, look: code === language ? ".small.primary" : ".small", action: () => chooseLanguage(code) }, h("span", { lang: code }, name)),
  );
  openDialog(t("Menu"), (close) => [
    h("nav.menu", { "aria-label": t("Pages") }, links),
    h("div.row", { role: "group", "aria-label": t("Language") }, languages),
    h(Button, { action: close }, t("Close")),
  ]);
}
