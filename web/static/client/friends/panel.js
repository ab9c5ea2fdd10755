// The home page's list of friends and requests.

import { get, nextPage } from "../lib/api.js";
import { t } from "../lib/language.js";
import { hidesUsername, playerPath, shownName } from "../lib/words.js";
import { Button, LoadFailure, Panel } from "../ui/controls.js";
import { h } from "../ui/h.js";
import { useInterval } from "../ui/hooks.js";
import { useRef } from "../vendor/hooks.js";
import { useFriends } from "./hooks.js";
import { addFriend, removeFriend } from "./requests.js";

/** No notice tells who has come or gone, so the list is read again this often. */
const POLL_MS = 20_000;
const [FIRST_ROWS, MORE_ROWS] = [10, 100];

/** @typedef {Api.Schemas["Friend"]} Friend */
/** @typedef {{ rules: Api.Rules, board: Board }[]} Offered */
/** @typedef {Awaited<ReturnType<typeof loadFriends>>} FriendList */

/** Requests to the player come first, and then friends who are online. */
export async function loadFriends(wanted = FIRST_ROWS) {
  let page = await get(`/friends?order=online&limit=${wanted}`);
  const rows = [...page.results];
  while (page.next && rows.length < wanted) {
    page = await nextPage(page);
    rows.push(...page.results);
  }
  // Somebody who went offline between two pages is on both.
  return { rows: [...new Map(rows.map((row) => [row.user.id, row])).values()], hasMore: Boolean(page.next) };
}

const dialogs = () => import("./dialogs.js");

/** @param {{ friend: Friend, offered: Offered }} props */
function Row({ friend: { user, status, online }, offered }) {
  const name = shownName(user);
  const play = async () => (await dialogs()).openPlayWith(user, offered);
  const remove = () => removeFriend(user);
  const { state, controls } = {
    friend: {
      state: online ? t("Online") : t("Offline"),
      controls: h(Button, { key: "play", look: online ? ".small.primary" : ".small", label: t("Play with {name}", { name }), action: play }, t("Play")),
    },
    asking_you: {
      state: t("Wants to be your friend"),
      controls: [
        h(Button, { key: "accept", look: ".small.primary", action: () => addFriend(user.username) }, t("Accept")),
        h(Button, { key: "decline", look: ".small", action: remove }, t("Decline")),
      ],
    },
    asked: { state: t("Asked"), controls: h(Button, { key: "withdraw", look: ".small", action: remove }, t("Withdraw request")) },
  }[status];
  return h(
    "li.table-row.friend",
    { class: { online } },
    h(
      "a.two-lines",
      { href: playerPath(user) },
      h("span.name", null, h("b", null, name), hidesUsername(user) && h("span.quiet", null, ` ${user.username}`)),
      h("small", null, state),
    ),
    h("span.row", null, controls),
  );
}

/** @param {{ first: FriendList | null, offered: Offered }} props */
export function FriendsPanel({ first, offered }) {
  const wanted = useRef(FIRST_ROWS);
  const { data, error, reload } = useFriends(() => loadFriends(wanted.current), first);
  useInterval(() => document.hidden || reload(), POLL_MS);
  function showMore() {
    wanted.current = (Math.floor(wanted.current / MORE_ROWS) + 1) * MORE_ROWS;
    return reload();
  }
  const rows = data?.rows.map((friend) => h(Row, { key: friend.user.id, friend, offered }));
  return h(
    Panel,
    { title: t("Friends") },
    error && h(LoadFailure, { sentence: t("Your friends could not be loaded."), error, retry: reload }),
    rows && (rows.length ? h("ul.rows", null, rows) : h("p.quiet", null, t("Add a friend to see when they are online, and to start a game with a tap."))),
    h(
      "div.row",
      null,
      data?.hasMore && h(Button, { look: ".small", action: showMore }, t("Show more")),
      h(Button, { look: ".small", action: async () => (await dialogs()).openAddFriend() }, t("Add a friend…")),
    ),
  );
}
