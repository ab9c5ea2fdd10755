// Signing in and up, the account's settings, and the links in letters.

import { Blocks } from "../account/blocks.js";
import { ChatChoice } from "../account/chat.js";
import { YourData } from "../account/data.js";
import { Identities, link, readIdentities } from "../account/identities.js";
import { InvitesChoice } from "../account/invites.js";
import { forgetJoinCode, joinCode, takeJoinCode } from "../account/join-code.js";
import { checkJoinLink, JoinAsGuest } from "../account/joining.js";
import { takeAnswer } from "../account/oidc.js";
import { Profile } from "../account/profile.js";
import { checkResetLink, Reset } from "../account/reset.js";
import { ChangeEmail, ChangePassword } from "../account/security.js";
import { enterBy, ProviderSignIn, SignInForm } from "../account/sign-in.js";
import { SignUp } from "../account/sign-up.js";
import { account, readAccount } from "../account/state.js";
import { confirmAddress, Notifications } from "../away/settings.js";
import { everything, get } from "../lib/api.js";
import { t } from "../lib/language.js";
import { complain } from "../lib/messages.js";
import { go, reload } from "../lib/navigation.js";
import { whySignedOut } from "../lib/session-user.js";
import { site } from "../lib/site.js";
import { Programs } from "../programs/index.js";
import { Panel } from "../ui/controls.js";
import { h } from "../ui/h.js";
import { useStore, useTitle } from "../ui/hooks.js";
import { useState } from "../vendor/hooks.js";

// First, because it puts back the address that the rest reads.
let fromProvider = takeAnswer();
const query = new URLSearchParams(location.search);
/** A letter's link has its token after the #, which keeps it out of every log. */
const linked = new URLSearchParams(location.hash.slice(1));
const cameToJoin = takeJoinCode();
addEventListener("hashchange", () => location.reload());

/** Where the player came from, if that is on this site. */
function nextPage() {
  const next = query.get("next");
  const url = next && URL.canParse(next, location.origin) && new URL(next, location.origin);
  return url && url.origin === location.origin ? url.href : null;
}
const goOn = () => go(nextPage() ?? "/");

/** Acts on the provider's answer. Its code works once, so this does nothing if loading is tried again. */
async function finishVisit() {
  const answer = fromProvider;
  if (!answer) return;
  fromProvider = null;
  if (!answer.purpose) throw answer.error;
  if (answer.purpose === "link") return link("oidc", answer.proof);
  await enterBy("oidc", answer.proof);
  await (linked.has("confirm") ? readAccount() : goOn());
}

export async function load() {
  const [resetToken, confirmToken] = [linked.get("token"), linked.get("confirm")];
  if (resetToken) return { reset: await checkResetLink(resetToken) };
  await readAccount();
  await finishVisit().catch(complain);
  const me = account.value;
  if (confirmToken && (!me || (me.guest && !me.email))) return { confirming: true };
  if (confirmToken) await confirmAddress(confirmToken);
  if (!me) return { linkRefusal: joinCode() ? await checkJoinLink() : null };
  forgetJoinCode();
  const [choices, blocked] = await Promise.all([get("/me/notifications"), everything("/blocks"), readIdentities()]);
  return { settings: { choices, blocked } };
}

/** @param {Awaited<ReturnType<typeof load>>} props */
export default function AccountPage({ reset, confirming, settings, linkRefusal }) {
  const me = useStore(account);
  const justReset = query.get("reset");
  useTitle(t("Account"));

  if (reset) return h(Alone, null, h(Reset, reset));
  if (confirming) return h(Alone, null, h(SignIn, { notice: t("Sign in to confirm your address."), onSignedIn: reload }));
  if (justReset !== null && me?.username !== justReset) {
    const stay = me && h("a", { href: nextPage() ?? "/" }, me.guest ? t("Stay a guest for now") : t("Stay signed in as {username}", { username: me.username }));
    return h(Alone, null, h(SignIn, { notice: t("Your new password is set. Sign in with it."), username: justReset }, stay));
  }
  if (me && settings) return h(Settings, { me, ...settings });
  return h(Visitor, { linkRefusal });
}

/** The ways in that are open to somebody who is not signed in. @param {{ linkRefusal?: string | null }} props */
function Visitor({ linkRefusal }) {
  // Signing up forgets the code, which must not change the page while the next one loads.
  const [invited] = useState(Boolean(joinCode()) && !linkRefusal);
  const [signIn, signUp] = [h(SignIn, { notice: whySignedOut() }), h(SignUp, { guest: false, onDone: goOn })];
  const byProvider =
    site.providers.length > 0 && h(Panel, { title: t("Use an account that you have") }, h(ProviderSignIn, { joining: true, onSignedIn: goOn }));
  if (invited)
    return [h("h1", null, t("Join {site}", { site: site.name })), h("div.columns", null, byProvider, signUp, h(JoinAsGuest, { onDone: goOn }), signIn)];
  if (!site.members_only) return [h("h1", null, t("Welcome")), h("div.columns", null, signIn, signUp)];
  return h(
    "div.narrow.stack",
    null,
    h("h1", null, t("Welcome")),
    linkRefusal ? h("p.error", { role: "alert" }, linkRefusal) : h("p", null, t("This server is for members only. To join, ask for a join link.")),
    signIn,
  );
}

/** @param {{ children: Content }} props */
const Alone = ({ children }) => h("div.narrow.stack", null, h("h1", null, t("Your account")), children);

/** @param {{ notice?: string | null, username?: string, onSignedIn?(): unknown, children?: Content }} props */
const SignIn = ({ notice, username, onSignedIn = goOn, children }) =>
  h(Panel, { title: t("Sign in") }, notice && h("p", null, notice), h(SignInForm, { username, onSignedIn }), children);

/** @param {{ me: Api.Me, choices: Api.Answer<"GET /me/notifications">, blocked: Api.User[] }} props */
function Settings({ me, choices, blocked }) {
  const [passwordChanges, setPasswordChanges] = useState(0);
  const next = nextPage();
  return [
    h(
      "div.stack.tight",
      null,
      h("h1", null, t("Your account")),
      cameToJoin && h("p", null, t("You are already signed in, so the join link was not used.")),
      next && h("p", null, h("a", { href: next }, t("Back to where you were"))),
    ),
    h(
      "div.columns",
      null,
      me.guest && [h(SignUp, { guest: true, onDone: goOn }), h(SignIn, {})],
      h(Profile, { me }),
      h(Notifications, { me, first: choices }),
      !me.guest && [h(ChangePassword, { me, onChanged: () => setPasswordChanges(passwordChanges + 1) }), h(ChangeEmail, { me })],
      h(Identities, { me }),
      h(ChatChoice, { me }),
      h(InvitesChoice, { me }),
      h(YourData, { me }),
      h(Blocks, { first: blocked }),
    ),
    !me.guest && h(Programs, { me, passwordChanges }),
  ];
}
