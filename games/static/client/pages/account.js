import { call, get, post, session, signIn, signOut, updateUser } from "../lib/api.js";
import { h, show } from "../lib/dom.js";
import { button, field, form, go, panel, setTitle, toast } from "../lib/ui.js";
import { playerPath } from "../lib/words.js";

const username = () => field("Username", h("input", { name: "username", required: true, autocomplete: "username", autocapitalize: "none" }));
const oldPassword = () => field("Password", h("input", { name: "password", type: "password", required: true, autocomplete: "current-password" }));
const newPassword = () => field("Password", h("input", { name: "password", type: "password", required: true, autocomplete: "new-password" }), "Eight characters or more.");
const submit = (label) => h("button.primary", null, label);

/** Back to where the player came from, if that is on this site. */
function goBack() {
  const next = new URL(new URLSearchParams(location.search).get("next") ?? "/", location.origin);
  return go(next.origin === location.origin ? next.href : "/");
}

const signInBy = (how) => (body) => signIn(how, body).then(goBack);

function googleButton(clientId) {
  document.head.append(h("script", { src: "https://accounts.google.com/gsi/client" }));
  const callback = ({ code, error }) => (error ? toast(`Google said: ${error}`) : signInBy("google")({ code }).catch((refusal) => toast(refusal.message)));
  function ask() {
    if (!window.google) throw new Error("Google's sign-in has not loaded.");
    google.accounts.oauth2.initCodeClient({ client_id: clientId, scope: "openid email", ux_mode: "popup", callback }).requestCode();
  }
  return button("", ask, null, "Sign in with Google");
}

function signInPanel(googleClientId, warning) {
  return panel(
    "Sign in",
    warning && h("p.quiet", null, warning),
    form(signInBy("login"), username(), oldPassword(), submit("Sign in")),
    googleClientId && googleButton(googleClientId),
  );
}

function profilePanel(me) {
  const save = async (changes) => {
    updateUser(await call("PATCH", "/me", changes));
    return go(location.href, { replace: true });
  };
  const leave = (everywhere) => () => signOut(everywhere).then(() => go("/"));
  return panel(
    "Profile",
    form(save, field("Display name", h("input", { name: "display_name", value: me.display_name, maxlength: 64 })), h("button", null, "Save")),
    !me.guest && [
      h("a", { href: playerPath(me) }, "Your ratings"),
      h("div.row", null, button("", leave(false), null, "Sign out"), button("", leave(true), null, "Sign out everywhere")),
    ],
  );
}

export default async function accountPage(main, { googleClientId }) {
  const me = session.user() && (await get("/me"));
  const claim = (body) => post("/me/claim", body).then(updateUser).then(goBack);
  let panels;
  if (!me) {
    const email = field("Email", h("input", { name: "email", type: "email", autocomplete: "email" }), "Optional.");
    panels = [signInPanel(googleClientId), panel("Register", form(signInBy("register"), username(), newPassword(), email, submit("Register")))];
  } else if (me.guest) {
    panels = [
      panel("Keep your games", h("p.quiet", null, "You are a guest. Choose a name and a password to keep your games, and to play ranked ones."), form(claim, username(), newPassword(), submit("Create my account"))),
      signInPanel(googleClientId, "This leaves your games as a guest behind."),
      profilePanel(me),
    ];
  } else {
    panels = [profilePanel(me)];
  }
  setTitle("Account");
  show(main, h("h1", null, me ? "Your account" : "Welcome"), h("div.columns", null, panels));
}
