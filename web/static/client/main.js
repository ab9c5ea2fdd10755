// Starts the page that the server named. Everything on it comes from /api/v1.

import { startAlerts } from "./alerts/index.js";
import { keepPush } from "./away/push.js";
import { ApiError, persist, resumeGuest, session } from "./lib/api.js";
import { find, h, show } from "./lib/dom.js";
import { showConnection, toast } from "./lib/ui.js";
import { shownName } from "./lib/words.js";

const main = find("main");
const { page, ...parameters } = main.dataset;

const account = /** @type {HTMLAnchorElement | null} */ (document.querySelector("#account"));
if (account) {
  if (!session.token() && "guestCookie" in document.body.dataset) await resumeGuest();
  const user = session.user();
  account.textContent = user ? shownName(user) : "Sign in";
  if (page !== "account" && (!user || user.guest)) account.search = new URLSearchParams({ next: location.pathname }).toString();
  // Another tab has signed in or out, so this page was drawn for somebody else.
  addEventListener("storage", () => session.user()?.id !== user?.id && location.reload());
  startAlerts(parameters.id).catch((error) => toast(error.message));
}

if (account) keepPush();

// A page that the back button restores has old data, and no link to the server.
addEventListener("pageshow", (event) => event.persisted && location.reload());

try {
  const { default: start } = await import(`./pages/${page}.js`);
  await persist(
    () => start(main, parameters),
    () => showConnection(false),
  );
} catch (error) {
  const advice = error instanceof ApiError && error.status === 404 && account && !session.user() && h("a", { href: account.href }, "Sign in, if it is yours");
  show(main, h("div.narrow.panel.stack", null, h("h1", null, "That did not work"), h("p", { role: "alert" }, /** @type {Error} */ (error).message), advice));
}
showConnection(true);
