// Starts the page that the server named. Everything on it comes from /api/v1.
// A page's module exports its component as the default, and `load`, which gives that component's props.

import { startAlerts } from "./alerts/index.js";
import { persist, resumeGuest, session } from "./lib/api.js";
import { showConnection } from "./lib/messages.js";
import { reload } from "./lib/navigation.js";
import { present } from "./lib/present.js";
import { keepUserCurrent } from "./lib/session-user.js";
import { site } from "./lib/site.js";
import { h } from "./ui/h.js";
import { Header } from "./ui/header.js";
import { Messages, part } from "./ui/layout.js";
import { keepSteady } from "./ui/steady.js";
import { keepTabCurrent } from "./ui/tab.js";
import { render } from "./vendor/preact.js";

const main = present(document.querySelector("main"));
const { page = "", ...parameters } = main.dataset;
const framed = page === "lobby";

keepSteady();
keepTabCurrent();
render(h(Messages), part("messages"));
// A page that the back button restores has old data, and no link to the server.
addEventListener("pageshow", (event) => event.persisted && reload());

if (!framed) {
  if (!session.token() && "guestCookie" in document.body.dataset) await resumeGuest();
  const id = session.user()?.id;
  // Another tab has signed in or out, so this page was drawn for somebody else.
  addEventListener("storage", () => session.user()?.id !== id && reload());
  render(h(Header, { page }), part("links"));
  keepUserCurrent();
  startAlerts(parameters.id);
}

// The server would refuse all that the page asks for. The address stays, so signing in leads to it.
const shutOut = site.members_only && !framed && page !== "account" && !session.token();
const { default: Page, load } = await import(`./pages/${shutOut ? "members-only" : page}.js`);
try {
  const props = await persist(
    () => load(parameters),
    () => showConnection(false),
  );
  render(h(Page, props), main);
} catch (error) {
  const { Failure } = await import("./pages/failure.js");
  render(h(Failure, { error: /** @type {Error} */ (error), page }), main);
}
showConnection(true);
// The keys scroll only what has the focus.
if (document.activeElement === document.body && !framed) part("page").focus({ preventScroll: true });
