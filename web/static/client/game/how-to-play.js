// A game's "How to play", in a dialog.

import { t } from "../lib/language.js";
import { recall, remember } from "../lib/storage.js";
import { Button } from "../ui/controls.js";
import { openDialog } from "../ui/dialogs.js";
import { h } from "../ui/h.js";

/** Resolves once it is closed. @param {Api.Rules} rules */
export async function howToPlay({ kind, name, summary, how_to_play }) {
  // It takes the focus, so that the keys scroll it.
  const box = { tabindex: 0, autofocus: true, role: "group", "aria-label": t("The rules") };
  // The one place where a string becomes markup. The server made it from the game's own file, with raw HTML off.
  const text = how_to_play ? h("div.stack.lesson", { ...box, dangerouslySetInnerHTML: { __html: how_to_play } }) : h("div.lesson", box, summary);
  await openDialog(t("How to play {game}", { game: name }), (close) => [text, h(Button, { look: ".primary", action: close }, t("Got it"))]);
  remember("taught", { ...recall("taught"), [kind]: true });
}

/** Whether this browser has yet to close it. @param {Api.Rules} rules */
export const isNew = (rules) => Boolean(rules.how_to_play) && !recall("taught")?.[rules.kind];
