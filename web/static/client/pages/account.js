import { keepPush, stopPush } from "../away/push.js";
import { confirmAddress, notificationsPanel, sendsMail } from "../away/settings.js";
import { call, everything, forgetSession, get, post, session, signIn, signOut, updateUser } from "../lib/api.js";
import { unblock } from "../lib/conduct.js";
import { find, h, show } from "../lib/dom.js";
import { playerPath, shownName } from "../lib/old-words.js";
import { button, dialog, download, field, form, go, oldPassword, panel, setTitle, toast } from "../lib/ui.js";
import { programsPart } from "../programs/index.js";

const username = () => field("Username", h("input", { name: "username", required: true, autocomplete: "username", autocapitalize: "none" }));
const newPassword = (name = "password", label = "Password") =>
  field(label, h("input", { name, type: "password", required: true, autocomplete: "new-password" }), "Eight characters or more.");
const NO_MAIL = "This server sends no mail, so its staff reset forgotten passwords.";
const optionalEmail = () =>
  field(
    "Email",
    h("input", { name: "email", type: "email", autocomplete: "email" }),
    `Optional. ${sendsMail() ? "Without one, only the staff can reset a forgotten password." : NO_MAIL}`,
  );
/** A token from a letter's link. @param {string} name */
const linked = (name) => new URLSearchParams(location.hash.slice(1)).get(name);
/** @param {string} label */
const submit = (label) => h("button.primary", null, label);

/** Back to where the player came from, if that is on this site. */
function goBack() {
  const next = new URL(new URLSearchParams(location.search).get("next") ?? "/", location.origin);
  return go(next.origin === location.origin ? next.href : "/");
}

/** @type {(how: Api.SignInWay) => (body: object) => Promise<void>} */
const signInBy = (how) => (body) => signIn(how, body).then(() => (linked("confirm") ? location.reload() : goBack()));

/** @param {string} clientId */
function googleButton(clientId) {
  document.head.append(h("script", { src: "https://accounts.google.com/gsi/client" }));
  /** Whoever closed the popup knows that they did. @param {{ type: string }} failure */
  const popupFailed = ({ type }) => type !== "popup_closed" && toast("Google's window did not open. Allow popups for this site.");
  /** @param {GoogleAnswer} answer */
  const callback = ({ code, error }) => (error ? toast(`Google said: ${error}`) : signInBy("google")({ code }).catch((refusal) => toast(refusal.message)));
  function ask() {
    if (!window.isSecureContext) throw new Error("Google's sign-in needs an https:// address, or localhost.");
    if (!window.google) throw new Error("Google's sign-in has not loaded.");
    window.google.accounts.oauth2
      .initCodeClient({ client_id: clientId, scope: "openid email profile", ux_mode: "popup", callback, error_callback: popupFailed })
      .requestCode();
  }
  return button("", ask, null, "Sign in with Google");
}

function askTheStaff() {
  dialog("Reset your password", (close) =>
    h("div.stack", null, h("p", null, "This server sends no mail. Ask its staff for a link to reset your password."), button("", close, null, "Close")),
  );
}

function forgotten() {
  dialog("Reset your password", (close) =>
    form(
      (body) =>
        post("/auth/password-reset", body)
          .then(close)
          .then(() => toast("If an account has that address, a link is on its way. After three in a day, use the last one.")),
      field("Email", h("input", { name: "email", type: "email", required: true, autocomplete: "email" })),
      h("div.row", null, button("", close, null, "Cancel"), submit("Send the link")),
    ),
  );
}

/** @param {string} token */
function resetPanel(token) {
  /** @param {Fields} body */
  const reset = (body) =>
    post("/auth/password-reset/confirm", { ...body, token })
      .then(forgetSession)
      .then(() => go("/account?reset", { replace: true }));
  return panel("Choose a new password", form(reset, newPassword("new_password", "New password"), submit("Set it, and sign in again")));
}

/** @param {Api.Me} me */
function securityPanel(me) {
  const confirmation = () => me.has_password && oldPassword("Current password");
  /** @param {string} text */
  function done(text) {
    for (const input of document.querySelectorAll("input")) if (input.type === "password") input.value = "";
    toast(text);
  }
  /** @param {Fields} body */
  async function changePassword(body) {
    await post("/me/password", body);
    await keepPush({ dropped: true });
    // The tokens that it listed are revoked now, and the webhooks are off.
    find(".programs").replaceWith(programsPart(me));
    done("Your password is changed, and other devices are signed out.");
  }
  /** @param {Fields} body */
  async function changeEmail(body) {
    const saved = await call("PATCH", "/me", body);
    find("[aria-label=Notifications]", find("main")).replaceWith(await notificationsPanel(saved));
    done("Your email is saved.");
  }
  const email = field(
    "Email",
    h("input", { name: "email", type: "email", value: me.email }),
    sendsMail() ? "For password resets, and notifications if you ask." : NO_MAIL,
  );
  return [
    panel("Change your password", form(changePassword, confirmation(), newPassword("new_password", "New password"), h("button", null, "Change"))),
    panel("Change your email", form(changeEmail, email, confirmation(), h("button", null, "Save"))),
  ];
}

/** @param {Api.Me} me */
function dataPanel(me) {
  const erase = () =>
    dialog("Delete your account?", (close) =>
      form(
        (body) =>
          call("DELETE", "/me", body)
            .then(forgetSession)
            .then(stopPush)
            .then(() => go("/")),
        h("p", null, "You lose the games that you are in. Your name leaves all past games and the boards. This cannot be undone."),
        me.has_password && oldPassword(),
        h("div.row", null, button("", close, null, "Go back"), h("button.danger", null, "Delete")),
      ),
    );
  const save = async () => download("parlour-export.json", await get("/me/export"));
  return panel("Your data", button("", save, null, "Download my data"), button(".subtle", erase, null, "Delete my account"));
}

async function blocksPanel() {
  /** @param {Api.User} user */
  const row = (user) => {
    const lift = () => unblock(user).then(() => go(location.href, { replace: true }));
    return h("li", null, h("span.name", null, shownName(user, user.username)), button(".small", lift, null, "Unblock"));
  };
  const blocked = await everything("/blocks");
  return blocked.length > 0 && panel("Blocked players", h("ul.rows", null, blocked.map(row)));
}

/** @param {string | undefined} googleClientId @param {string | false} notice */
function signInPanel(googleClientId, notice) {
  return panel(
    "Sign in",
    notice && h("p.quiet", null, notice),
    form(signInBy("login"), username(), oldPassword(), submit("Sign in")),
    button(".small", sendsMail() ? forgotten : askTheStaff, null, "Forgot your password?"),
    googleClientId && googleButton(googleClientId),
  );
}

/** @param {Api.Me} me */
function profilePanel(me) {
  /** @param {Fields} changes */
  const save = async (changes) => {
    updateUser(await call("PATCH", "/me", changes));
    return go(location.href, { replace: true });
  };
  /** @param {boolean} everywhere */
  const leave = (everywhere) => async () => {
    await stopPush();
    await signOut(everywhere);
    return go("/");
  };
  return panel(
    "Profile",
    form(save, field("Display name", h("input", { name: "display_name", value: me.display_name, maxlength: 64 })), h("button", null, "Save")),
    !me.guest && [
      h("a", { href: playerPath(me) }, "Your ratings"),
      h("div.row", null, button("", leave(false), null, "Sign out"), button("", leave(true), null, "Sign out everywhere")),
    ],
  );
}

/** @param {HTMLElement} main @param {PageData} data */
export default async function accountPage(main, { googleClientId }) {
  const me = session.user() && (await get("/me"));
  /** @param {Fields} body */
  const claim = (body) => post("/me/claim", body).then(updateUser).then(goBack);
  let panels;
  const [resetToken, confirmToken] = [linked("token"), linked("confirm")];
  const mustSignIn = !me || (me.guest && !me.email);
  if (confirmToken && !mustSignIn) await confirmAddress(confirmToken);
  if (resetToken) {
    panels = [resetPanel(resetToken)];
  } else if (confirmToken && mustSignIn) {
    panels = [signInPanel(googleClientId, `Sign in to confirm your address.${me ? " This leaves your games as a guest behind." : ""}`)];
  } else if (!me) {
    const news = new URLSearchParams(location.search).has("reset") && "Your new password is set. Sign in with it.";
    panels = [signInPanel(googleClientId, news), panel("Register", form(signInBy("register"), username(), newPassword(), optionalEmail(), submit("Register")))];
  } else if (me.guest) {
    panels = [
      panel(
        "Keep your games",
        h("p.quiet", null, "You are a guest. Choose a name and a password to keep your games, and to play ranked ones."),
        form(claim, username(), newPassword(), optionalEmail(), submit("Create my account")),
      ),
      signInPanel(googleClientId, "This leaves your games as a guest behind."),
      profilePanel(me),
      await notificationsPanel(me),
      dataPanel(me),
      await blocksPanel(),
    ];
  } else {
    panels = [profilePanel(me), await notificationsPanel(me), securityPanel(me), dataPanel(me), await blocksPanel()];
  }
  addEventListener("hashchange", () => location.reload());
  setTitle("Account");
  show(main, h("h1", null, me ? "Your account" : "Welcome"), h("div.columns", null, panels), me && !me.guest && !resetToken && programsPart(me));
}
