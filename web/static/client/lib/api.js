// Calls to /api/v1, and the session that they are made in.

import { language, t } from "./language.js";
import { present } from "./present.js";
import { chosenLanguage, recall, remember } from "./storage.js";
import { Store } from "./store.js";
import { inOneTab } from "./tabs.js";

const TIMEOUT_MS = 15_000;
// These hash a password or write a long answer, so a busy server may take any time over them.
const SLOW_CALLS =
  /^(POST \/auth\/(?!refresh|logout|resume)|POST \/me\/(claim|password)$|(PATCH|DELETE) \/me$|GET \/(me\/export|tournaments\/[^/]+\/records?)$)/;
const MISSED_CHECKS = 2;
// A proxy answers with these when it cannot reach the server.
const GATEWAY = [502, 503, 504];
let serverAhead = 0;
/** @type {Promise<void> | null} */
let renewal = null;

/** @param {number} ms */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
/** @param {Uint8Array} bytes */
export const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
export const randomHex = () => hex(crypto.getRandomValues(new Uint8Array(16)));
export const serverNow = () => Date.now() + serverAhead;

export class ApiError extends Error {
  /** @param {number} status 0 if no answer came. @param {Api.Problem} problem */
  constructor(status, { code, detail, errors } = {}) {
    const sentences = Object.values(errors ?? {}).flat();
    super(
      sentences.join(" ") ||
        detail ||
        (status && !GATEWAY.includes(status) ? t("Something went wrong on the server (error {status}).", { status }) : t("The server could not be reached.")),
    );
    this.status = status;
    this.code = code;
    /** What is wrong, by field. */
    this.errors = errors ?? {};
  }

  /** Trying again later may work. */
  get temporary() {
    return this.status === 0 || this.status > 500 || this.code === "rate_limited";
  }
}

/** @param {string} url @param {SendOptions} options */
export async function send(url, { method = "GET", body, token, signal, keepalive } = {}) {
  const headers = { "Content-Type": "application/json", "Accept-Language": language, ...(token && { Authorization: `Bearer ${token}` }) };
  signal ??= AbortSignal.timeout(TIMEOUT_MS);
  const response = await fetch(url, { method, headers, body: JSON.stringify(body), signal, keepalive }).catch(lost);
  const gap = Date.parse(response.headers.get("Date") ?? "") - Date.now();
  serverAhead = Math.abs(gap) > 3000 ? gap : 0;
  if (response.ok) return response;
  throw new ApiError(response.status, await response.json().catch(() => ({})));
}

/** @returns {never} */
function lost() {
  throw new ApiError(0);
}

/** Where tokens come from. All tabs share them through storage. */
export const session = {
  token: () => recall("session")?.access,
  user: () => recall("session")?.user ?? null,

  /** @param {string} spent */
  async renew(spent) {
    const done = () => session.token() !== spent;
    if (done()) return;
    renewal ??= inOneTab("refresh", refresh, done).finally(() => (renewal = null));
    await renewal;
  },
};

/** Whoever is signed in, for what shows their name. */
export const sessionUser = new Store(session.user());

/** @param {Stored["session"] | null} value */
function store(value) {
  remember("session", value);
  sessionUser.set(session.user());
}

/**
 * The retry key is stored with the tokens, so that a repeated refresh gets the same new tokens.
 * A refresh is repeated when its answer is lost, or when a tab has not yet seen another tab's.
 * @param {Api.Tokens} tokens @param {SessionUser | null} user
 */
function keep(tokens, user) {
  store({ ...tokens, user, retry_key: randomHex() });
  remember("signedOut", null);
}

async function refresh() {
  const { refresh, retry_key } = present(recall("session"));
  let successor;
  let reason = "";
  try {
    const response = await send("/api/v1/auth/refresh", { method: "POST", body: { refresh, retry_key } });
    successor = await response.json().catch(lost);
  } catch (error) {
    if (!(error instanceof ApiError) || error.status !== 401) throw error;
    reason = error.message;
  }
  // Meanwhile another tab may have refreshed, or signed in or out.
  if (recall("session")?.refresh !== refresh) return;
  if (successor) return keep(successor, session.user());
  remember("signedOut", { reason, at: Date.now() });
  forgetSession();
  location.reload();
  // Calls that went on without a token would show refusals that hide the real reason.
  await new Promise(() => {});
}

/** The response, with an expired token renewed on the way. @param {string} path @param {SendOptions} options */
export async function request(path, options) {
  const token = session.token();
  try {
    return await send(`/api/v1${path}`, { ...options, token });
  } catch (error) {
    if (!(error instanceof ApiError) || error.code !== "invalid_token" || !token) throw error;
    await session.renew(token);
    return send(`/api/v1${path}`, { ...options, token: session.token() });
  }
}

/** @type {<Method extends string, Path extends string>(method: Method, path: Path, body?: object) => Promise<Api.Answer<`${Method} ${Path}`>>} */
export async function call(method, path, body) {
  const waiting = SLOW_CALLS.test(`${method} ${path}`) ? whileServerAnswers() : null;
  try {
    const response = await request(path, { method, body, signal: waiting?.signal });
    const answer = response.status === 204 ? null : await response.json().catch(lost);
    return answer;
  } finally {
    waiting?.end();
  }
}

/** A signal with no time limit. It aborts once the server stops answering its health check. */
function whileServerAnswers() {
  const controller = new AbortController();
  let missed = 0;
  const timer = setInterval(async () => {
    const health = await fetch("/health", { cache: "no-store", signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(() => null);
    missed = health && !GATEWAY.includes(health.status) ? 0 : missed + 1;
    if (missed >= MISSED_CHECKS) controller.abort();
  }, TIMEOUT_MS);
  return { signal: controller.signal, end: () => clearInterval(timer) };
}

/** @template {string} Path @param {Path} path */
export const get = (path) => call("GET", path);
/** @template {string} Path @param {Path} path @param {object} [body] */
export const post = (path, body) => call("POST", path, body);
/** @template {Api.Page<unknown>} Page @param {Page} page */
export const nextPage = (page) => /** @type {Promise<Page>} */ (get(`/${present(page.next).split("/api/v1/")[1]}`));

/** The items of every page. @template {string} Path @param {Path} path */
export async function everything(path) {
  let page = /** @type {Api.Page<Api.ItemOf<Api.Answer<`GET ${Path}`>>>} */ (await get(`${path}${path.includes("?") ? "&" : "?"}limit=100`));
  const rows = page.results;
  while (page.next) {
    page = await nextPage(page);
    rows.push(...page.results);
  }
  return rows;
}

/**
 * Repeats a call that is safe to repeat, until the server gives it an answer.
 * @template T @param {() => T | Promise<T>} attempt @param {(error: ApiError) => void} [onTrouble]
 */
export async function persist(attempt, onTrouble) {
  for (let pause = 400; ; pause = Math.min(pause * 2, 3000)) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof ApiError) || !error.temporary) throw error;
      onTrouble?.(error);
      await sleep(pause);
    }
  }
}

/** @param {Api.SignInWay} how @param {object} body */
export async function signIn(how, body) {
  // A visitor's choice of language goes with them into a new account.
  const carried = chosenLanguage() === language && how !== "login" && how !== "resume" && { language };
  const signedIn = await post(`/auth/${how}`, { ...carried, ...body });
  keep(signedIn, { ...signedIn.user, guest: how === "guest" || how === "resume" });
}

/** Brings back a guest whose tokens this browser has lost. A cookie that is refused is removed by the server. */
export const resumeGuest = () => persist(() => signIn("resume", {})).catch(() => {});

/** @param {SessionUser} user */
export const updateUser = (user) => store({ ...present(recall("session")), user });
export const forgetSession = () => store(null);

export async function signOut(everywhere = false) {
  // Signing out everywhere uses the access token, because a stolen refresh token may already be spent.
  await post("/auth/logout", everywhere ? { everywhere } : { refresh: present(recall("session")).refresh }).catch((error) => {
    if (everywhere || error.status !== 401) throw error;
  });
  forgetSession();
}

/** Signs a visitor in as a guest, so that nobody has to register to play. @param {string} [displayName] */
export async function beSomebody(displayName) {
  if (!session.token()) await signIn("guest", { display_name: displayName });
}
