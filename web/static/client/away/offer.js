// Offers notifications when they are of use: after a move in a slow game against a person.

import { get } from "../lib/api.js";
import { t } from "../lib/language.js";
import { announce, toast } from "../lib/messages.js";
import { recall, remember } from "../lib/storage.js";
import { Button } from "../ui/controls.js";
import { h } from "../ui/h.js";
import { Dock } from "../ui/layout.js";
import { render } from "../vendor/preact.js";
import { canPush, isBlocked, isPushing, startPush } from "./push.js";

let considered = false;

const mayPush = () => canPush() && !isBlocked();
const sendsMail = () => document.querySelector("main")?.dataset.mail === "on";
const question = () => t("Shall we tell you when it is your turn?");

/** @param {{ answered(): void }} props */
function Offer({ answered }) {
  async function byPush() {
    await startPush();
    answered();
    toast(t("This device will tell you."));
  }
  const byMail = async () => (await import("./by-mail.js")).askForMail(answered);
  return h(
    "section.strip.asking",
    { "aria-label": t("Notifications") },
    h("p", null, question()),
    mayPush() && h(Button, { look: ".small.primary", action: byPush }, t("On this device")),
    sendsMail() && h(Button, { look: ".small", action: byMail }, t("By mail")),
    h(Button, { look: ".small", action: answered }, t("No thanks")),
  );
}

async function offer() {
  if (sendsMail() && (await get("/me/notifications")).email) return;
  const root = document.createElement("div");
  function answered() {
    remember("offered", true);
    render(null, root);
  }
  render(h(Dock, null, h(Offer, { answered })), root);
  announce(question());
}

export function offerNotifications() {
  if (considered || recall("offered") || isPushing() || !(mayPush() || sendsMail())) return;
  considered = true;
  offer().catch(() => (considered = false));
}
