// The dialog with one player's results, round by round.

import { t } from "../lib/language.js";
import { sentences } from "../lib/words.js";
import { Button, LoadFailure } from "../ui/controls.js";
import { openDialog } from "../ui/dialogs.js";
import { h } from "../ui/h.js";
import { useLoad, useStore } from "../ui/hooks.js";
import { useLayoutEffect } from "../vendor/hooks.js";
import { pairingsOf } from "./lists.js";
import { Pairing } from "./pairings.js";

/** @import { Follower } from "./follower.js" */

/** @param {Follower} follower @param {Api.Placing} placing */
export const showResults = (follower, placing) =>
  void openDialog(t("{name}, round by round", { name: follower.value.nameOf(placing.user) }), (close) => h(Results, { follower, placing, close }));

/** @param {{ follower: Follower, placing: Api.Placing, close(): void }} props */
function Results({ follower, placing: { user, draw, late, counted }, close }) {
  const view = useStore(follower);
  const { data, error, reload } = useLoad(() => pairingsOf(view.tournament.id, `player=${user.id}`), []);
  useLayoutEffect(() => void reload(), [view.standings]);
  const facts = sentences(
    t("Number {draw} in the draw.", { draw }),
    late && t("Joined after the start."),
    !counted && t("Played too little for these results to count."),
  );
  const rows = data?.map((pairing) => h(Pairing, { key: pairing.round, view, pairing, number: pairing.round }));
  return [
    h("p.quiet", null, facts),
    error && h(LoadFailure, { sentence: t("The results could not be loaded."), error, retry: reload }),
    h("ol.pairings", null, rows),
    h("div.row", null, h(Button, { action: close }, t("Close"))),
  ];
}
