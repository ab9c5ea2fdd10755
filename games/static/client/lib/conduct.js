// Blocking and reporting another player.

import { call, post, session } from "./api.js";
import { h } from "./dom.js";
import { button, confirmThen, dialog, field, form, toast } from "./ui.js";

/** @param {Api.User} user */
export const unblock = ({ username }) => call("DELETE", `/blocks/${encodeURIComponent(username)}`);

/** @param {Api.User} user */
function block({ username, display_name: name }) {
  confirmThen(`Block ${name}?`, "You will not be seated together again. A game that has started goes on.", "Block", () =>
    post("/blocks", { username }).then(() => toast(`${name} is blocked. You can undo that on your account page.`)),
  );
}

/** @param {Api.User} user @param {string} [game] */
function report({ username, display_name: name }, game) {
  dialog(`Report ${name}`, (close) =>
    form(
      (body) =>
        post("/reports", { ...body, username, game })
          .then(close)
          .then(() => toast("The staff have your report.")),
      field("What happened?", h("textarea", { name: "reason", rows: 4, required: true, maxlength: 2000 })),
      h("div.row", null, button("", close, null, "Cancel"), h("button.primary", null, "Report")),
    ),
  );
}

/** Nothing for a bot, for oneself, or for a visitor who is not signed in. @param {Api.User | null} user @param {string} [game] */
export function conductButtons(user, game) {
  if (!user || !session.user() || session.user()?.id === user.id) return null;
  return [button(".small", () => report(user, game), null, "Report"), button(".small", () => block(user), null, "Block")];
}
