// The signed-in user's account, as the account page shows it.

import { get, session, updateUser } from "../lib/api.js";
import { speak } from "../lib/language-choice.js";
import { hasChanged } from "../lib/session-user.js";
import { Store } from "../lib/store.js";

/** The latest answer from /me. */
export const account = new Store(/** @type {Api.Me | null} */ (null));

/** Also brings the header's name and the page's language into line. @param {Api.Me} me */
export async function setAccount(me) {
  const known = session.user();
  if (known?.id !== me.id) return;
  account.set(me);
  const { email, has_password, ...user } = me;
  // The tokens are stored with it, so a needless write could undo another tab's refresh.
  if (hasChanged(known, me)) updateUser(user);
  // An account that has never had a language leaves this browser's choice alone.
  if (me.language || known.language) await speak(me.language);
}

export async function readAccount() {
  if (session.user()) await setAccount(await get("/me"));
}
