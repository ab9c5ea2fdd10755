// The parts of a tournament's page that describe it: its heading, its link and its rules.

import { request, serverNow } from "../lib/api.js";
import { t, tn } from "../lib/language.js";
import { download } from "../lib/navigation.js";
import { present } from "../lib/present.js";
import { dayAndTime, duration, sentences } from "../lib/words.js";
import { Button, Panel } from "../ui/controls.js";
import { copyFrom } from "../ui/forms.js";
import { h } from "../ui/h.js";
import { useInterval, useRedraw } from "../ui/hooks.js";
import { useRef } from "../vendor/hooks.js";
import { outline, stage } from "./row.js";
import { progress } from "./words.js";

/** @import { View } from "./follower.js" */

const FORMAT_RULES = {
  swiss: t("Ties go by Buchholz: the points of all your opponents."),
  round_robin: t("Ties go by Sonneborn-Berger: the points of those you beat, and half those you tied with."),
  knockout: t("Whoever loses is out. A level match plays on for up to three more games, and then the draw decides."),
};

/** @param {{ view: View, kinds: Api.Rules[] }} props */
export function Heading({ view: { tournament, nameOf }, kinds }) {
  const { name, status, starts_at, turn_seconds, ranked, organiser, games, table_size } = tournament;
  useInterval(useRedraw(), status === "open" && starts_at !== null && 1000);
  const facts = [
    ...outline(tournament, kinds),
    games > 1 && t("Matches of {games}", { games }),
    table_size > 2 && t("Tables of {size}", { size: table_size }),
    t("{time} a move", { time: duration(turn_seconds) }),
    ranked ? t("Ranked") : t("Unranked"),
    t("Organised by {name}", { name: nameOf(organiser) }),
  ];
  return h(
    "div.row.title",
    null,
    h("div.grow", null, h("h1", { dir: "auto" }, name), h("p.quiet", null, facts.filter(Boolean).join(" · "))),
    h("div.stage", null, h("p.figure", { role: "status" }, stage(tournament)), h("p.progress", null, progress(tournament, serverNow()))),
  );
}

/** @param {{ tournament: Api.Tournament }} props */
export function Share({ tournament: { id, name, url, joinable, round } }) {
  // A plain link would carry no token, which a members-only server asks for.
  const saveStandings = async () => download(`${name}.csv`, await (await request(`/tournaments/${id}/standings.csv`, {})).blob());
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));
  return h(
    Panel,
    { title: t("Share") },
    joinable && h("p.address", { "aria-hidden": true }, url),
    h(
      "div.row",
      null,
      h("input.grow", { ref: input, readonly: true, value: url, "aria-label": t("Tournament link") }),
      h(Button, { action: () => copyFrom(present(input.current)) }, t("Copy link")),
    ),
    round > 0 && h("div.row", null, h(Button, { look: ".small", action: saveStandings }, t("Standings for a spreadsheet (CSV)"))),
  );
}

/** @param {{ tournament: Api.Tournament, board: Board | undefined }} props */
export function Terms({ tournament, board }) {
  const { options, format, rounds, status, end_reason, starts_at, games, table_size, pause, public: isPublic } = tournament;
  // A board may not know options that its rules have dropped.
  const own = end_reason === "rules_changed" ? [] : board?.terms(options);
  const text = sentences(
    ...(own ?? [t("The rules of this game are not installed now.")]),
    status === "open" && starts_at && t("It starts on {time}.", { time: dayAndTime(starts_at) }),
    status === "open" && rounds !== null && tn("Up to {count} round.", "Up to {count} rounds.", rounds),
    games > 1 && t("A pairing is a match of up to {games} games, and whoever wins more of them wins it.", { games }),
    table_size > 2 && t("A table seats up to {size}. You score the share of your rivals that you place above, and a tie counts half.", { size: table_size }),
    table_size === 2 && format !== "knockout" && t("A win is 1 point, and a tie ½."),
    table_size > 2 ? t("Ties go by Buchholz: for each round, the mean of your rivals' points.") : FORMAT_RULES[format],
    pause && t("Each round waits for the organiser, for up to 7 days."),
    t("Whoever runs out of time in two games running is withdrawn."),
    isPublic ? t("Anyone can watch its games.") : t("The organiser and the players can watch its games."),
  );
  return h(Panel, { title: t("Rules") }, h("p", null, text));
}
