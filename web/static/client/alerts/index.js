// Follows what waits for you, on every page. The code that tells of it is loaded only once there is something to tell.

import { followFriendRequests, friendRequests } from "../friends/requests.js";
import { isShort } from "../game/clock.js";
import { send, session } from "../lib/api.js";
import { complain } from "../lib/messages.js";
import { reloadForScript } from "../lib/navigation.js";
import { recall, remember } from "../lib/storage.js";
import { endingKey, endings } from "./endings.js";
import { followUnread, unreadChats } from "./unread.js";
import { activeGames, follow, gameKey, lists, tablesWhere } from "./waiting.js";

/** A page cannot tell whether another of ours follows it. So it only says that it is going, and the server waits to see. */
function sayLeaving() {
  // A page that goes before it has read its tables may have a search too.
  if (!session.token() || (lists.value && !tablesWhere("accepted").some(isShort))) return;
  send("/api/v1/invites/leaving", { method: "POST", token: session.token(), keepalive: true }).catch(() => {});
}

/** @param {string | undefined} here The id of the game or the invite that this page shows. */
export function startAlerts(here) {
  if (recall("push")) import("../away/push.js").then(({ keepPush }) => keepPush(), console.warn);
  if (!session.user()) return remember("endings", null);
  addEventListener("pagehide", sayLeaving);
  const earlier = endings().map(endingKey);
  let isFirstLook = true;
  follow(here);
  followUnread();
  followFriendRequests();
  for (const store of [unreadChats, friendRequests]) store.subscribe(() => lists.set(lists.value));
  const stop = lists.subscribe(() => {
    if (!lists.value) return;
    const [games, invites] = [activeGames(), tablesWhere("invited")];
    if (isFirstLook) earlier.push(...games.map(gameKey), ...invites.map(({ id }) => id));
    isFirstLook = false;
    const elsewhere = [...games, ...invites, ...tablesWhere("accepted")].some(({ id }) => id !== here || document.hidden);
    if (!elsewhere && !endings().length && !unreadChats.value.length && !friendRequests.value.length) return;
    stop();
    import("./dock.js").then(({ openDock }) => openDock(here, earlier), reloadForScript).catch(complain);
  });
}
