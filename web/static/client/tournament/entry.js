// The viewer's own part in a tournament: joining it, where they stand, and leaving.

import { get, post, session } from "../lib/api.js";
import { t, tc } from "../lib/language.js";
import { go, signInPath } from "../lib/navigation.js";
import { joinTournament } from "../lib/tables.js";
import { sentences } from "../lib/words.js";
import { Button, Panel } from "../ui/controls.js";
import { confirmThen } from "../ui/dialogs.js";
import { Field, Form } from "../ui/forms.js";
import { h } from "../ui/h.js";
import { useState } from "../vendor/hooks.js";
import { plainName } from "./names.js";
import { ownState } from "./own-words.js";
import { isOver } from "./row.js";
import { obstacleToJoining } from "./words.js";

/** @import { Follower } from "./follower.js" */

/** For somebody who is not in the tournament. @param {{ follower: Follower }} props */
export function Join({ follower }) {
  const { tournament } = follower.value;
  const [viewer] = useState(session.user());
  // A form that has been used stays even if the tournament closes, with its text and its refusal.
  const [typed, setTyped] = useState(false);
  const [sent, setSent] = useState(false);
  const obstacle = obstacleToJoining(tournament, viewer);
  const hasForm = !obstacle || typed || sent;
  const isLate = tournament.status === "running" && tournament.joinable;
  if (!hasForm && tournament.status !== "open" && !isLate && !tournament.you_were_removed) return null;

  /** @param {Fields} fields */
  async function submit({ display_name }) {
    setSent(true);
    // Joining makes a visitor a guest, and what the page knows may be some seconds old.
    const refusal = !viewer && obstacleToJoining(await get(follower.path), viewer);
    if (refusal) throw new Error(refusal.text);
    await joinTournament(tournament, display_name);
    // A new guest needs the notices of somebody who is signed in.
    return viewer ? follower.reread() : go(follower.path, { replace: true });
  }
  const name = h(Field, { label: t("Your name"), help: t("Optional. You will play as a guest.") }, h("input", { name: "display_name", maxlength: 64 }));
  return h(
    Panel,
    { title: t("Join") },
    isLate && !obstacle && h("p", null, t("It has started, but you can still join. The rounds that you missed count as forfeited.")),
    hasForm && h(Form, { submit, onChange: () => setTyped(true) }, !viewer && name, h("button.primary", null, t("Join"))),
    obstacle && !sent && h("p", { role: "status" }, obstacle.text),
    obstacle?.needsAccount && h("a", { href: signInPath() }, t("Sign up or in to join")),
  );
}

/** For somebody who has joined. @param {{ follower: Follower, you: NonNullable<Api.Tournament["you"]> }} props */
export function Entry({ follower, you }) {
  const { tournament, own, nameOf } = follower.value;
  const { status } = tournament;
  const viewer = own.placing?.user;
  const alias = viewer && nameOf(viewer) !== plainName(viewer) && t("Somebody here has a name like yours, so you are {name}.", { name: nameOf(viewer) });

  function leave() {
    const withdraw = () => post(`${follower.path}/leave`).then(() => follower.reread());
    if (status === "open") return withdraw();
    const cost = you.game ? t("This resigns the game that you are playing.") : t("This also resigns any game of yours that starts meanwhile.");
    const results =
      tournament.format === "round_robin"
        ? t("You cannot come back, and your results count only if you have played half of your games.")
        : t("Your results stand, and you cannot come back.");
    confirmThen(t("Leave this tournament?"), sentences(cost, results), tc("tournament", "Leave"), withdraw);
  }
  return h(
    "section.panel.row.yours",
    { "aria-label": t("You"), class: { on: you.game } },
    h("p.grow", { role: "status" }, sentences(ownState(follower.value), !you.game && alias)),
    you.game && h(Button, { look: ".primary.large", action: () => go(`/games/${you.game}`) }, tc("pairing", "Play")),
    !isOver(tournament) && own.placing?.status === "playing" && h(Button, { look: ".small", action: leave }, tc("tournament", "Leave")),
  );
}
