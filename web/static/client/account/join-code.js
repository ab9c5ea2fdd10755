// The code of the join link that this tab was opened with. It is kept in the tab's own storage, so
// that it outlasts a reload and a visit to a sign-in provider.

const KEY = "parlour.join";
let held = "";

/** Takes the code out of the address, so that it stays out of the history and of shared links. Says whether there was one. */
export function takeJoinCode() {
  const code = new URLSearchParams(location.hash.slice(1)).get("join");
  if (!code) return false;
  keep(code);
  history.replaceState(history.state, "", location.pathname + location.search);
  return true;
}

/** What to send as `join_code`. It is empty if there is none. */
export function joinCode() {
  try {
    return held || sessionStorage.getItem(KEY) || "";
  } catch {
    return held;
  }
}

export const forgetJoinCode = () => keep("");

/** @param {string} code */
function keep(code) {
  held = code;
  try {
    if (code) sessionStorage.setItem(KEY, code);
    else sessionStorage.removeItem(KEY);
  } catch {
    // Storage is switched off, so the code lasts only as long as the page.
  }
}
