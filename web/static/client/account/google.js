import { t } from "../lib/language.js";
import { complain } from "../lib/messages.js";
import { Button } from "../ui/controls.js";
import { h } from "../ui/h.js";
import { useLayoutEffect } from "../vendor/hooks.js";

const SCRIPT = "https://accounts.google.com/gsi/client";

/** Asks Google for an authorization code, in a popup. @param {{ provider: Api.Schemas["Provider"], onCode(code: string): Promise<unknown>, children: Content }} props */
export function GoogleButton({ provider: { client_id, scope }, onCode, children }) {
  // Loaded ahead, because a browser allows a popup only straight after a click.
  useLayoutEffect(() => {
    if (!document.querySelector(`script[src="${SCRIPT}"]`)) document.head.append(Object.assign(document.createElement("script"), { src: SCRIPT }));
  }, []);

  /** Whoever closed the popup knows that they did. @param {{ type: string }} failure */
  const popupFailed = ({ type }) => type !== "popup_closed" && complain(new Error(t("Google's window did not open. Allow popups for this site.")));
  /** @param {GoogleAnswer} answer */
  const callback = ({ code, error }) => (code ? onCode(code).catch(complain) : complain(new Error(t("Google said: {error}", { error }))));
  function ask() {
    if (!window.isSecureContext) throw new Error(t("Google's sign-in needs an https:// address, or localhost."));
    if (!window.google) throw new Error(t("Google's sign-in has not loaded."));
    window.google.accounts.oauth2.initCodeClient({ client_id, scope, ux_mode: "popup", callback, error_callback: popupFailed }).requestCode();
  }
  return h(Button, { action: ask }, children);
}
