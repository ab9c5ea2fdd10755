// The account page's section on mail and push.

import { SENDS_MAIL } from "../account/server.js";
import { ApiError, call, get, post } from "../lib/api.js";
import { t } from "../lib/language.js";
import { complain, toast } from "../lib/messages.js";
import { site } from "../lib/site.js";
import { Button, Panel } from "../ui/controls.js";
import { h } from "../ui/h.js";
import { useRedraw } from "../ui/hooks.js";
import { useLayoutEffect, useRef, useState } from "../vendor/hooks.js";
import { canPush, isBlocked, isPushing, saveLanguage, startPush, stopPush } from "./push.js";

/** @typedef {{ me: Api.Me, first: Api.Answer<"GET /me/notifications"> }} MailProps */

/** Uses the token of a confirmation letter, and says how that went. @param {string} token */
export async function confirmAddress(token) {
  try {
    await post("/me/notifications/confirm", { token });
    toast(t("Your address is confirmed."));
  } catch (error) {
    if (!(error instanceof ApiError) || error.temporary) throw error;
    complain(error);
  }
  history.replaceState(null, "", location.pathname + location.search);
}

/** @param {MailProps} props */
export const Notifications = (props) =>
  h(
    Panel,
    { title: t("Notifications") },
    h("p.quiet", null, t("Hear of invites, turns and results while you are away.")),
    h("div.stack", { "aria-live": "polite" }, h(Mail, props), h(Push)),
  );

/** @param {MailProps} props */
function Mail({ me: { email, guest }, first }) {
  const [choices, setChoices] = useState(first);
  const knownEmail = useRef(email);
  // A new address has to be confirmed afresh.
  useLayoutEffect(() => {
    if (email !== knownEmail.current) get("/me/notifications").then(setChoices, complain);
    knownEmail.current = email;
  }, [email]);

  /** @param {boolean} on */
  const setMail = (on) => async () => {
    if (on) await saveLanguage();
    const saved = await call("PATCH", "/me/notifications", { email: on });
    setChoices(saved);
    if (on && !saved.email_confirmed) toast(t("A link is on its way."));
  };

  if (!SENDS_MAIL) return h("p", null, t("This server sends no mail."));
  if (!email) return h("p", null, guest ? t("For mail, create your account with an email.") : t("For mail, save an email first."));
  if (!choices.email) return [h("p", null, t("Mail is off.")), h(Button, { action: setMail(true) }, t("Turn mail on"))];
  const confirmed = choices.email_confirmed;
  return [
    h("p", null, confirmed ? t("Mail goes to {email}.", { email }) : t("Mail starts once you follow the link sent to {email}.", { email })),
    h(Button, { action: setMail(false) }, t("Turn mail off")),
    !confirmed && h(Button, { look: ".small", action: setMail(true) }, t("Send the link again")),
  ];
}

function Push() {
  const redraw = useRedraw();
  if (!canPush()) return h("p", null, t("This browser offers no push here. On an iPhone, add {site} to the Home Screen first.", { site: site.name }));
  if (isBlocked()) return h("p", null, t("Push is blocked in this browser's settings for the site."));
  const on = isPushing();
  return [
    h("p", null, on ? t("Push is on for this device.") : t("Push is off for this device.")),
    h(Button, { action: () => (on ? stopPush() : startPush()).finally(redraw) }, on ? t("Turn push off") : t("Turn push on")),
  ];
}
