// The account page's section on mail and push.

import { ApiError, call, get, post } from "../lib/api.js";
import { find, h, show } from "../lib/dom.js";
import { button, panel, toast } from "../lib/ui.js";
import { canPush, isBlocked, isPushing, startPush, stopPush } from "./push.js";

/** Whether this server can send mail at all. */
export const sendsMail = () => find("main").dataset.mail === "on";

/** Uses the token of a confirmation letter, and says how that went. @param {string} token */
export async function confirmAddress(token) {
  try {
    await post("/me/notifications/confirm", { token });
    toast("Your address is confirmed.");
  } catch (error) {
    if (!(error instanceof ApiError) || error.temporary) throw error;
    toast(error.message);
  }
  history.replaceState(null, "", location.pathname);
}

/** @param {Api.Me} me */
export async function notificationsPanel(me) {
  let choices = await get("/me/notifications");
  const body = h("div.stack", { "aria-live": "polite" });

  /** @param {boolean} email */
  const setMail = (email) => async () => {
    choices = await call("PATCH", "/me/notifications", { email });
    if (email && !choices.email_confirmed) toast("A link is on its way.");
    draw();
  };

  function mail() {
    if (!sendsMail()) return h("p", null, "This server sends no mail.");
    if (!me.email) return h("p", null, me.guest ? "For mail, create your account with an email." : "For mail, save an email first.");
    if (!choices.email) return [h("p", null, "Mail is off."), button("", setMail(true), null, "Turn mail on")];
    const off = button("", setMail(false), null, "Turn mail off");
    if (choices.email_confirmed) return [h("p", null, `Mail goes to ${me.email}.`), off];
    return [h("p", null, `Mail starts once you follow the link sent to ${me.email}.`), off, button(".small", setMail(true), null, "Send the link again")];
  }

  function push() {
    if (!canPush()) return h("p", null, "This browser offers no push here. On an iPhone, add Parlour to the Home Screen first.");
    if (isBlocked()) return h("p", null, "Push is blocked in this browser's settings for the site.");
    const [state, other, change] = isPushing() ? ["on", "off", stopPush] : ["off", "on", startPush];
    return [h("p", null, `Push is ${state} for this device.`), button("", () => change().finally(draw), null, `Turn push ${other}`)];
  }

  const draw = () => show(body, h("div.stack", null, mail()), h("div.stack", null, push()));
  draw();
  return panel("Notifications", h("p.quiet", null, "Hear of invites, turns and results while you are away."), body);
}
