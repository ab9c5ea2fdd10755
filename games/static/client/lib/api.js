// Calls to /api/v1, and the session that they are made in.

import { recall, remember } from "./storage.js";
import { inOneTab } from "./tabs.js";

const TIMEOUT_MS = 15_000;
let serverAhead = 0;
let renewal = null;

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
export const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
export const randomHex = () => hex(crypto.getRandomValues(new Uint8Array(16)));
export const serverNow = () => Date.now() + serverAhead;

export class ApiError extends Error {
  constructor(status, { code, detail, errors } = {}) {
    const sentences = Object.values(errors ?? {}).flat().join(" ");
    super(sentences || detail || "The server could not be reached.");
    Object.assign(this, { status, code });
  }

  /** Trying again later may work. */
  get passing() {
    return this.status === 0 || this.status > 500 || this.code === "rate_limited";
  }
}

export async function send(url, { method = "GET", body, token, signal } = {}) {
  const headers = { "Content-Type": "application/json" };
  if (token) headers.Authorization = `Bearer ${token}`;
  signal ??= AbortSignal.timeout(TIMEOUT_MS);
  const response = await fetch(url, { method, headers, body: JSON.stringify(body), signal }).catch(lost);
  const gap = Date.parse(response.headers.get("Date")) - Date.now();
  serverAhead = Math.abs(gap) > 3000 ? gap : 0;
  if (response.ok) return response;
  throw new ApiError(response.status, await response.json().catch(() => ({})));
}

function lost() {
  throw new ApiError(0);
}

/** Where tokens come from. All tabs share them through storage. */
export const session = {
  token: () => recall("session")?.access,
  user: () => recall("session")?.user ?? null,

  async renew(spent) {
    const done = () => session.token() !== spent;
    if (!done()) await (renewal ??= inOneTab("refresh", refresh, done).finally(() => (renewal = null)));
  },
};

// The key is chosen along with the tokens. Whoever repeats their refresh, because its answer was
// lost or because another tab's has not shown yet, then gets the same successor.
const keep = (tokens, user) => remember("session", { ...tokens, user, retry_key: randomHex() });

async function refresh() {
  const { refresh, retry_key } = recall("session");
  let successor;
  try {
    const response = await send("/api/v1/auth/refresh", { method: "POST", body: { refresh, retry_key } });
    successor = await response.json().catch(lost);
  } catch (error) {
    if (error.status !== 401) throw error;
  }
  // Meanwhile another tab may have refreshed, or signed in or out.
  if (recall("session")?.refresh !== refresh) return;
  if (successor) return keep(successor, session.user());
  forgetSession();
  location.reload();
}

/** The response, with an expired token renewed on the way. */
export async function request(path, options) {
  const token = session.token();
  try {
    return await send(`/api/v1${path}`, { ...options, token });
  } catch (error) {
    if (error.code !== "invalid_token" || !token) throw error;
    await session.renew(token);
    return send(`/api/v1${path}`, { ...options, token: session.token() });
  }
}

export async function call(method, path, body) {
  const response = await request(path, { method, body });
  return response.status === 204 ? null : response.json().catch(lost);
}

export const get = (path) => call("GET", path);
export const post = (path, body) => call("POST", path, body);
export const nextPage = (page) => get(`/${page.next.split("/api/v1/")[1]}`);

export async function everything(path) {
  let page = await get(`${path}${path.includes("?") ? "&" : "?"}limit=100`);
  const rows = page.results;
  while (page.next) rows.push(...(page = await nextPage(page)).results);
  return rows;
}

/** Repeats a call that is safe to repeat, until the server gives it an answer. */
export async function persist(attempt, onTrouble) {
  for (let pause = 400; ; pause = Math.min(pause * 2, 3000)) {
    try {
      return await attempt();
    } catch (error) {
      if (!error.passing) throw error;
      onTrouble?.(error);
      await sleep(pause);
    }
  }
}

export async function signIn(how, body) {
  const signedIn = await post(`/auth/${how}`, body);
  keep(signedIn, { ...signedIn.user, guest: how === "guest" });
}

export const updateUser = (user) => remember("session", { ...recall("session"), user });
export const forgetSession = () => remember("session", null);

export async function signOut(everywhere = false) {
  // Everywhere goes by the access token, since a thief may have spent the refresh token.
  await post("/auth/logout", everywhere ? { everywhere } : { refresh: recall("session").refresh }).catch((error) => {
    if (everywhere || error.status !== 401) throw error;
  });
  forgetSession();
}

/** Nobody has to sign up to play. */
export async function beSomebody(displayName) {
  if (!session.token()) await signIn("guest", { display_name: displayName });
}
