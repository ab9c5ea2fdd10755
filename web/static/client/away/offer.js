// Offers notifications when they are of use: after a move in a slow game against a person.

import { call, get } from "../lib/api.js";
import { find, h } from "../lib/dom.js";
import { recall, remember } from "../lib/storage.js";
import { announce, button, go, toast } from "../lib/ui.js";
import { canPush, isBlocked, isPushing, startPush } from "./push.js";
import { sendsMail } from "./settings.js";

const QUESTION = "Shall we tell you when it is your turn?";
let considered = false;

const mayPush = () => canPush() && !isBlocked();

/** @param {Api.Game} game */
export function offerNotifications({ turn_seconds, seats }) {
  const slow = (turn_seconds ?? 0) >= 3600 && seats.filter((seat) => seat.user).length > 1;
  if (considered || !slow || recall("offered") || isPushing() || !(mayPush() || sendsMail())) return;
  considered = true;
  offer().catch(() => (considered = false));
}

async function offer() {
  const [me, choices] = await Promise.all([get("/me"), get("/me/notifications")]);
  if (choices.email && sendsMail()) return;
  function close() {
    remember("offered", true);
    box.remove();
  }
  async function byPush() {
    await startPush();
    close();
    toast("This device will tell you.");
  }
  async function byMail() {
    if (!me.email) return go(`/account?${new URLSearchParams({ next: location.pathname })}`);
    const { email_confirmed } = await call("PATCH", "/me/notifications", { email: true });
    close();
    toast(email_confirmed ? "We will mail you." : `Follow the link that we have sent to ${me.email}.`);
  }
  const box = h(
    "section.panel.row.centred.asking",
    { "aria-label": "Notifications" },
    h("p", null, QUESTION),
    h(
      "div.row.centred",
      null,
      mayPush() && button(".small.primary", byPush, null, "On this device"),
      sendsMail() && button(".small", byMail, null, "By mail"),
      button(".small", close, null, "No thanks"),
    ),
  );
  find("main").after(box);
  announce(QUESTION);
}
