// What somebody who opens a join link sees.

import { ApiError, post, signIn } from "../lib/api.js";
import { t } from "../lib/language.js";
import { site } from "../lib/site.js";
import { Panel } from "../ui/controls.js";
import { Field, Form } from "../ui/forms.js";
import { h } from "../ui/h.js";
import { forgetJoinCode, joinCode } from "./join-code.js";

/** Why this tab's join link does not work, or null if it does. It is asked before anything is typed. */
export async function checkJoinLink() {
  try {
    if (site.members_only) await post("/auth/join-link/check", { join_code: joinCode() });
    return null;
  } catch (error) {
    if (!(error instanceof ApiError) || error.temporary) throw error;
    return error.message;
  }
}

/** @param {{ onDone(): unknown }} props */
export function JoinAsGuest({ onDone }) {
  /** @param {Fields} fields */
  async function submit(fields) {
    await signIn("guest", { ...fields, join_code: joinCode() });
    forgetJoinCode();
    await onDone();
  }
  return h(
    Panel,
    { title: t("Play as a guest") },
    h("p.quiet", null, t("A guest needs no password, but can come back only in this browser. You can register later and keep your games.")),
    h(
      Form,
      { submit },
      h(Field, { label: t("Your name") }, h("input", { name: "display_name", maxlength: 64, autocomplete: "nickname" })),
      h("button", null, t("Join as a guest")),
    ),
  );
}
