// Making an account, in ways that can be repeated if the answer is lost.

import { ApiError, post, signIn, updateUser } from "../lib/api.js";
import { t } from "../lib/language.js";
import { recall, remember } from "../lib/storage.js";
import { forgetJoinCode, joinCode } from "./join-code.js";

/** If an earlier try for this name went unanswered, it may have made the account, so this signs in to it. @param {Fields} fields */
export async function register(fields) {
  const { username, password } = fields;
  const triedBefore = recall("unansweredSignUp") === username;
  remember("unansweredSignUp", username);
  try {
    await signIn("register", { ...fields, join_code: joinCode() });
  } catch (error) {
    if (!isRefusal(error)) throw error;
    if (!triedBefore) {
      remember("unansweredSignUp", null);
      throw error;
    }
    await signIn("login", { username, password }).catch((failure) => Promise.reject(isRefusal(failure) ? error : failure));
  }
  remember("unansweredSignUp", null);
  forgetJoinCode();
}

/** Turns the guest into a full user. @param {Fields} fields */
export async function claim(fields) {
  const { username, password } = fields;
  try {
    const { email, has_password, ...user } = await post("/me/claim", fields);
    updateUser(user);
  } catch (error) {
    if (!(error instanceof ApiError) || error.code !== "not_a_guest") throw error;
    // An earlier try worked. Signing in shows whether it had this name and password.
    await signIn("login", { username, password }).catch((failure) => {
      throw isRefusal(failure)
        ? new Error(t("Your account was already created, with the name and password of your first try. Reload the page to see it."))
        : failure;
    });
  }
}

/** @param {unknown} error */
const isRefusal = (error) => error instanceof ApiError && error.status >= 400 && error.status < 500;
