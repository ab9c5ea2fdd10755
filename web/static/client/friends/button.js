// Making, answering or ending a friendship with one player.

import { get, session } from "../lib/api.js";
import { t } from "../lib/language.js";
import { shownName } from "../lib/words.js";
import { Button } from "../ui/controls.js";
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

/** @param {{ user: Api.User }} props */
function Choices({ user }) {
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
    h(Button, { look: status === "asking_you" ? ".small.primary" : ".small", action }, label),
    status === "asking_you" && h(Button, { look: ".small", action: remove }, t("Decline")),
    h("span.tag.friendship", { role: "status" }, tag || null),
  );
}

/** Draws nothing unless the viewer and this user could be friends. @param {{ user: Api.User | null }} props */
export function FriendButton({ user }) {
  const possible = user && canHaveFriends() && !user.deleted && !GUEST_NAME.test(user.username) && user.id !== session.user()?.id;
  return possible ? h(Choices, { key: user.id, user }) : null;
}
