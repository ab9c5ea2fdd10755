// A game inside the lobby's frame. It uses no cookies and no storage, since a frame may get neither.

import { send, session } from "../lib/api.js";
import { t } from "../lib/language.js";
import { load as loadGame } from "./game.js";

export { default } from "./game.js";

/** @param {PageData} data */
export async function load({ id }) {
  const query = new URLSearchParams(location.search);
  const jwt = query.get("token") ?? query.get("jwt") ?? history.state?.jwt;
  if (!jwt) throw new Error(t("Open this game from the lobby."));
  // Take the token out of the address, and keep it in the history so that the frame can reload.
  history.replaceState({ jwt }, "", location.pathname);

  let access = "";
  async function renew() {
    ({ access } = await (await send(`/gaas/games/${id}/token`, { method: "POST", token: jwt })).json());
  }
  Object.assign(session, { token: () => access, user: () => null, renew });
  await renew();
  return loadGame({ id, framed: true });
}
