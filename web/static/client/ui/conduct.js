// Blocking and reporting another player.

import { friendsChanged } from "../friends/requests.js";
import { call, everything, post, session } from "../lib/api.js";
import { t } from "../lib/language.js";
import { toast } from "../lib/messages.js";
import { Store } from "../lib/store.js";
import { shownName } from "../lib/words.js";
import { Button } from "./controls.js";
import { confirmThen, openDialog } from "./dialogs.js";
import { Field, Form } from "./forms.js";
import { h } from "./h.js";
import { useStore } from "./hooks.js";

/** The ids of those whom this user has blocked. */
export const blocked = new Store(/** @type {string[]} */ ([]));
let askedForBlocks = false;

// If this fails, Block stays on offer, and blocking twice does no harm.
const loadBlocks = () =>
  everything("/blocks").then(
    (users) => blocked.set([...blocked.value, ...users.map(({ id }) => id)]),
    () => {},
  );

/** @param {Api.User} user */
export async function unblock(user) {
  await call("DELETE", `/blocks/${encodeURIComponent(user.username)}`);
  blocked.set(blocked.value.filter((id) => id !== user.id));
}

/** @param {Api.User} user */
function block(user) {
  const name = shownName(user);
  confirmThen(t("Block {name}?", { name }), t("You will not be seated together again. A game that has started goes on."), t("Block"), async () => {
    await post("/blocks", { username: user.username });
    blocked.set([...blocked.value, user.id]);
    friendsChanged.set(null);
    toast(t("{name} is blocked.", { name }));
  });
}

/** @typedef {{ game?: string, tournament?: string, chat?: boolean }} Where With `chat`, the report is about what was written there. */

/** @param {Api.User} user @param {Where} where */
function report(user, where) {
  openDialog(t("Report {name}", { name: shownName(user) }), (close) => {
    /** @param {Fields} fields */
    async function submit(fields) {
      await post("/reports", { ...fields, username: user.username, ...where });
      close();
      toast(t("The staff have your report."));
    }
    return h(
      Form,
      { submit },
      h(Field, { label: t("What happened?") }, h("textarea", { name: "reason", rows: 4, required: true, maxlength: 2000 })),
      where.chat && h("p.quiet", null, t("The staff get a copy of this chat.")),
      h("div.row", null, h(Button, { action: close }, t("Cancel")), h("button.primary", null, t("Report"))),
    );
  });
}

/** Not a bot, a deleted player or oneself, and not for a visitor who is signed out. @param {Api.User | null} user @returns {user is Api.User} */
export const canReport = (user) => Boolean(user && !user.deleted && session.user() && session.user()?.id !== user.id);

/** @param {{ user: Api.User } & Where} props */
export function Conduct({ user, ...where }) {
  const isBlocked = useStore(blocked).includes(user.id);
  if (!askedForBlocks) loadBlocks();
  askedForBlocks = true;
  return h(
    "span.row",
    null,
    h(Button, { look: ".small", action: () => report(user, where) }, t("Report")),
    h(Button, { look: ".small", action: () => (isBlocked ? unblock(user) : block(user)) }, isBlocked ? t("Unblock") : t("Block")),
    isBlocked && h("span.tag", null, t("Blocked")),
  );
}
