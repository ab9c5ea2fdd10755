// What the panels for tokens and webhooks share.

import { ApiError } from "../lib/api.js";
import { t } from "../lib/language.js";
import { present } from "../lib/present.js";
import { Button, LoadFailure } from "../ui/controls.js";
import { copyFrom, Field, Form } from "../ui/forms.js";
import { h } from "../ui/h.js";
import { useLayoutEffect, useRef, useState } from "../vendor/hooks.js";

/** For a delete: what another tab or the staff removed first is gone all the same. @param {unknown} error */
export function unlessGone(error) {
  if (!(error instanceof ApiError) || error.status !== 404) throw error;
}

/** @param {{ rows: Content[] | undefined, error: Error | null, reload(): unknown, empty: string, failed: string }} props */
export const OwnList = ({ rows, error, reload, empty, failed }) => [
  !rows && !error && h("p.quiet", null, t("Loading…")),
  rows && (rows.length ? h("ul.owned.steady", null, rows) : h("p", null, empty)),
  error && h(LoadFailure, { sentence: failed, error, retry: reload }),
];

/**
 * A form that makes a secret. The secret then takes its place, so that a second one cannot push the first away.
 * @param {{ label: string, make(fields: Fields): Promise<string>, children: Content }} props
 */
export function SecretMaker({ label, make, children }) {
  // Null until a secret has been made, and empty once it has been put away.
  const [secret, setSecret] = useState(/** @type {string | null} */ (null));
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  const input = () => present(box.current?.querySelector("input"));
  useLayoutEffect(() => {
    if (secret === null) return;
    input().focus();
    input().select();
  }, [secret]);

  if (!secret) return h("div", { ref: box }, h(Form, { submit: (fields) => make(fields).then(setSecret) }, children));
  return h(
    "div.stack.once",
    { ref: box },
    h(
      Field,
      { label, help: t("Copy it now, and keep it as you would a password. It will not be shown again.") },
      h("input", { readonly: true, value: secret, autocomplete: "off", spellcheck: false }),
    ),
    h("div.row", null, h(Button, { look: ".primary", action: () => copyFrom(input()) }, t("Copy")), h(Button, { action: () => setSecret("") }, t("Done"))),
  );
}
