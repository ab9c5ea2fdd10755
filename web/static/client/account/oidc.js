// The visit to the club's own provider: OpenID Connect's code flow, with PKCE.

import { get, hex, session } from "../lib/api.js";
import { t } from "../lib/language.js";
import { sha256 } from "../lib/sha256.js";
import { site } from "../lib/site.js";

/** @typedef {"sign-in" | "link"} Purpose */
/** @typedef {{ code: string, redirect_uri?: string, code_verifier?: string, nonce?: string }} Proof What the server needs to ask a provider who this is. */
/** @typedef {{ purpose: Purpose, state: string, nonce: string, verifier: string, back: string, user: string | null }} Visit */
/** @typedef {{ purpose: Purpose, proof: Proof } | { purpose?: undefined, error: Error }} Answer */

const KEY = "parlour.visit";
const PATH = "/account";

const secret = () => hex(crypto.getRandomValues(new Uint8Array(32)));
/** @param {string} verifier */
const challengeOf = (verifier) =>
  btoa(String.fromCharCode(...sha256(new TextEncoder().encode(verifier))))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");

/** Leaves for the provider, which sends the player back to the account page. @param {Api.Schemas["Provider"]} provider @param {Purpose} purpose */
export async function visit({ client_id, scope }, purpose) {
  const url = new URL((await get("/auth/oidc")).authorization_endpoint);
  const here = location.pathname + location.search + location.hash;
  const back = location.pathname.startsWith(PATH) ? here : `${PATH}?${new URLSearchParams({ next: here })}`;
  const [state, nonce, verifier] = [secret(), secret(), secret()];
  try {
    sessionStorage.setItem(KEY, JSON.stringify({ purpose, state, nonce, verifier, back, user: session.user()?.id ?? null }));
  } catch {
    throw new Error(t("To sign in this way, allow this site to store data in your browser."));
  }
  const query = {
    response_type: "code",
    client_id,
    scope,
    redirect_uri: location.origin + PATH,
    state,
    nonce,
    code_challenge: challengeOf(verifier),
    code_challenge_method: "S256",
  };
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
  location.assign(url);
}

/** The provider's answer, if the address holds one. The address becomes what it was before the visit. @returns {Answer | null} */
export function takeAnswer() {
  const query = new URLSearchParams(location.search);
  const [code, error] = [query.get("code"), query.get("error")];
  const provider = site.providers.find(({ id }) => id === "oidc")?.name;
  if (!provider || !(code || error)) return null;
  const begun = takeVisit();
  history.replaceState(null, "", begun?.back ?? PATH);

  // Some providers leave `state` out of a refusal.
  if (begun && error === "access_denied") return { error: new Error(t("The sign-in was cancelled or refused at {provider}.", { provider })) };
  if (begun?.state !== query.get("state") || (begun.purpose === "link" && begun.user !== session.user()?.id)) {
    return { error: new Error(t("The answer from {provider} is not for a sign-in that was started in this tab. Start again.", { provider })) };
  }
  if (!code) return { error: new Error(t("{provider} could not sign you in. It said: {error}", { provider, error })) };
  return { purpose: begun.purpose, proof: { code, redirect_uri: location.origin + PATH, code_verifier: begun.verifier, nonce: begun.nonce } };
}

/** @returns {Visit | null} */
function takeVisit() {
  try {
    const stored = sessionStorage.getItem(KEY);
    sessionStorage.removeItem(KEY);
    return JSON.parse(stored ?? "null");
  } catch {
    return null;
  }
}
