// The bar for a search or a table that you are waiting at.

import { call, send, session } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { button } from "../lib/ui.js";

/** @param {Api.Invite} table @param {string} name */
export function drawTable(table, name) {
  const hosting = table.host.id === session.user()?.id;
  const text = table.quick ? "Looking for an opponent…" : table.rematch_of ? "Waiting for a rematch…" : "Waiting for players…";
  return h(
    "div.strip",
    { "data-key": table.id },
    h("a.grow.waiting", { href: `/invites/${table.id}` }, h("b", null, name), ` ${text}`),
    button(".small", () => call("DELETE", `/invites/${table.id}`), null, hosting ? "Cancel" : "Leave"),
  );
}

/** A page cannot tell whether another of ours follows it. So it only says that it is going, and the server waits to see. */
export function sayLeaving() {
  if (!session.token()) return;
  send("/api/v1/invites/leaving", { method: "POST", token: session.token(), keepalive: true }).catch(() => {});
}
