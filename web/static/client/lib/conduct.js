// Blocking and reporting another player.

import { call, everything, post, session } from "./api.js";
import { h, show } from "./dom.js";
import { shownName } from "./old-words.js";
import { button, confirmThen, dialog, field, form, toast } from "./ui.js";

/** The ids of those whom this user has blocked. @type {Set<string>} */
const blocked = new Set();
let askedForBlocks = false;
/** What makes each player's buttons, by id. @type {Map<string, () => Child>} */
const makers = new Map();

/** @param {Api.User} user @param {boolean} isBlocked */
function mark({ id }, isBlocked) {
  blocked[isBlocked ? "add" : "delete"](id);
  for (const node of document.querySelectorAll(`[data-conduct="${id}"]`)) show(node, makers.get(id)?.());
}

// If this fails, Block stays on offer, and blocking twice does no harm.
async function loadBlocks() {
  askedForBlocks = true;
  for (const user of await everything("/blocks").catch(() => [])) mark(user, true);
}

/** @param {Api.User} user */
export const unblock = (user) => call("DELETE", `/blocks/${encodeURIComponent(user.username)}`).then(() => mark(user, false));

/** @param {Api.User} user */
function block(user) {
  const [{ username }, name] = [user, shownName(user)];
  confirmThen(`Block ${name}?`, "You will not be seated together again. A game that has started goes on.", "Block", async () => {
    await post("/blocks", { username });
    mark(user, true);
    toast(`${name} is blocked.`);
  });
}

/** @param {Api.User} user @param {string} [game] */
function report(user, game) {
  dialog(`Report ${shownName(user)}`, (close) =>
    form(
      (body) =>
        post("/reports", { ...body, username: user.username, game })
          .then(close)
          .then(() => toast("The staff have your report.")),
      field("What happened?", h("textarea", { name: "reason", rows: 4, required: true, maxlength: 2000 })),
      h("div.row", null, button("", close, null, "Cancel"), h("button.primary", null, "Report")),
    ),
  );
}

/** Nothing for a bot, a deleted player, oneself, or a visitor who is not signed in. @param {Api.User | null} user @param {string} [game] */
export function conductButtons(user, game) {
  if (!user || user.deleted || !session.user() || session.user()?.id === user.id) return null;
  if (!askedForBlocks) loadBlocks();
  const buttons = () => [
    button(".small", () => report(user, game), null, "Report"),
    blocked.has(user.id)
      ? [button(".small", () => unblock(user), null, "Unblock"), h("span.tag", null, "Blocked")]
      : button(".small", () => block(user), null, "Block"),
  ];
  makers.set(user.id, buttons);
  return h("span.row", { "data-conduct": user.id }, buttons());
}
