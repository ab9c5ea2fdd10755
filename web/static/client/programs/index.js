// The account page's part for those who write programs. It loads nothing until it is opened.

import { post, updateUser } from "../lib/api.js";
import { h, show } from "../lib/dom.js";
import { shownName } from "../lib/old-words.js";
import { button, dialog, form, go, oldPassword, panel } from "../lib/ui.js";
import { tokensPanel } from "./tokens.js";
import { webhooksPanel } from "./webhooks.js";

/** @param {Api.Me} me */
function botPanel(me) {
  const terms = `Everybody sees it as “${shownName({ ...me, is_bot: true })}”, and none of its games is ranked.`;
  if (me.is_bot) return panel("Bot account", h("p", null, `This is a bot account. ${terms}`));
  /** @param {Fields} body */
  async function become(body) {
    updateUser(await post("/me/bot", body));
    return go(location.href, { replace: true });
  }
  const ask = () =>
    dialog("Make this a bot account for good?", (close) =>
      form(
        become,
        h("p", null, h("b", null, "This cannot be undone. "), terms),
        h("p", null, "If you play on this account yourself, register another for your program."),
        me.has_password && oldPassword(),
        h("div.row", null, button("", close, null, "Go back"), h("button.danger", null, "Make it a bot")),
      ),
    );
  return panel(
    "Bot account",
    h("p.quiet", null, "A program that plays by itself should have an account of its own, marked as a bot. An account with a ranked game cannot become one."),
    button("", ask, null, "Make this a bot account…"),
  );
}

/** @param {Api.Me} me */
export function programsPart(me) {
  const body = h("div.stack");
  const intro = h("p.quiet", null, "Let a program of yours read or play through ", h("a", { href: "/api/docs" }, "the API"), ".");
  const ontoggle = () => body.hasChildNodes() || show(body, intro, h("div.columns", null, tokensPanel(), webhooksPanel(), botPanel(me)));
  return h("details.programs", { ontoggle }, h("summary", null, "For programmers"), body);
}
