// What a reset link opens.

import { ApiError, forgetSession, post, session } from "../lib/api.js";
import { t } from "../lib/language.js";
import { go } from "../lib/navigation.js";
import { Button, Panel } from "../ui/controls.js";
import { Form } from "../ui/forms.js";
import { h } from "../ui/h.js";
import { useState } from "../vendor/hooks.js";
import { NewPasswordField } from "./fields.js";
import { askForReset } from "./sign-in.js";

/** @typedef {{ token: string, owner: Api.User | null }} ResetLink A link that no longer works has no owner. */

/** @param {unknown} error */
const isDeadLink = (error) => error instanceof ApiError && "token" in error.errors;

/** @param {string} token @returns {Promise<ResetLink>} */
export async function checkResetLink(token) {
  const owner = await post("/auth/password-reset/check", { token }).catch((error) => (isDeadLink(error) ? null : Promise.reject(error)));
  return { token, owner };
}

/** @param {ResetLink} props */
export function Reset({ token, owner }) {
  const [hasDied, setDied] = useState(false);
  if (!owner || hasDied) return h(DeadLink);
  const { id, username } = owner;

  /** @param {Fields} fields */
  async function submit({ new_password }) {
    try {
      await post("/auth/password-reset/confirm", { token, new_password });
    } catch (error) {
      if (isDeadLink(error)) return setDied(true);
      throw error;
    }
    // The reset ended only its owner's sessions. A guest in this browser has no other way back.
    if (session.user()?.id === id) forgetSession();
    const query = new URLSearchParams(location.search);
    query.set("reset", username);
    await go(`/account?${query}`, { replace: true });
  }
  return h(
    Panel,
    { title: t("Choose a new password") },
    h("p", null, t("This is for the account {username}.", { username })),
    h(Form, { submit }, h(NewPasswordField, {}), h("button.primary", null, t("Set it, and sign in again"))),
  );
}

const DeadLink = () =>
  h(
    Panel,
    { title: t("This link no longer works") },
    h("p", { role: "alert" }, t("It has expired, or was already used. If you have set a new password with it, sign in with that.")),
    h(
      "div.row",
      null,
      h(Button, { look: ".primary", action: () => location.assign(`/account${location.search}`) }, t("Go to the account page")),
      h(Button, { action: askForReset }, t("Ask for a new link")),
    ),
  );
