// Making, answering or ending a friendship with one player.

import { get, session } from "../lib/api.js";
import { t } from "../lib/language.js";
import { playerPath, shownName } from "../lib/words.js";
import { Button, Panel } from "../ui/controls.js";
import { confirmThen } from "../ui/dialogs.js";
import { h } from "../ui/h.js";
import { useFriends } from "./hooks.js";
import { addFriend, canHaveFriends, removeFriend } from "./requests.js";

/** The username that the server gives a guest. */
const GUEST_NAME = /^guest-[0-9a-f]{12}$/;

/** @param {Api.User} user */
function confirmRemoval(user) {
  const name = shownName(user);
  confirmThen(t("Remove {name} from your friends?", { name }), t("They are not told."), t("Remove friend"), () => removeFriend(user));
}

/** @param {{ user: Api.User, removable: boolean }} props `removable` offers to end a friendship. */
function Choices({ user, removable }) {
  const { data, error } = useFriends(() => get(`/friends?username=${encodeURIComponent(user.username)}`));
  // If the list cannot be read, asking stays on offer, and asking twice does no harm.
  if (!data && !error) return null;
  const status = data?.results[0]?.status ?? "none";
  const [add, remove] = [() => addFriend(user.username), () => removeFriend(user)];
  const { label, action, tag } = {
    none: { label: t("Add friend"), action: add, tag: "" },
    asking_you: { label: t("Accept friend request"), action: add, tag: "" },
    asked: { label: t("Withdraw request"), action: remove, tag: t("Asked") },
    friend: { label: t("Remove friend"), action: () => confirmRemoval(user), tag: t("Friend") },
  }[status];
  return h(
    "span.row.steady",
    null,
    (removable || status !== "friend") && h(Button, { look: status === "asking_you" ? ".small.primary" : ".small", action }, label),
    status === "asking_you" && h(Button, { look: ".small", action: remove }, t("Decline")),
    h("span.tag.friendship", { role: "status" }, tag || null),
  );
}

/** @param {Api.User} user */
const couldBeFriend = (user) => canHaveFriends() && !user.deleted && !GUEST_NAME.test(user.username) && user.id !== session.user()?.id;

/** Draws nothing unless the viewer and this user could be friends. @param {{ user: Api.User }} props */
export const FriendButton = ({ user }) => couldBeFriend(user) && h(Choices, { key: user.id, user, removable: true });

/** For a player of a finished game: the others at the table, each of whom can be asked. @param {{ game: Api.Game }} props */
export function BefriendOpponents({ game }) {
  const others = new Map(game.seats.flatMap(({ user }) => (game.you && user && couldBeFriend(user) ? [[user.id, user]] : [])));
  /** @param {Api.User} user */
  const row = (user) =>
    h("li.table-row.friend", { key: user.id }, h("a.two-lines.name", { href: playerPath(user) }, shownName(user)), h(Choices, { user, removable: false }));
  return others.size > 0 && h(Panel, { title: t("Friends") }, h("ul.rows", null, [...others.values()].map(row)));
}
