// Every viewer side by side: who plays the seat, its board, and the JSON that it is sent.

import { ordinal } from "../../static/client/board/english.js";
import { present } from "../../static/client/lib/present.js";
import { Button } from "../../static/client/ui/controls.js";
import { h } from "../../static/client/ui/h.js";
import { useState } from "../../static/client/vendor/hooks.js";
import { Actions } from "./actions.js";
import { BoardFrame, SCREENS } from "./board-frame.js";
import { Events, InlineJson, Json } from "./json.js";
import { viewerName } from "./words.js";

/** @import { Bench } from "./bench.js" */
/** @typedef {{ bench: Bench, viewer: Workshop.Viewer }} Column */
/** @typedef {(seat: number | null, fault: Workshop.Fault | null) => void} OnFault */

const ENTRIES_SHOWN = 30;

/** @param {Column} props */
const leaksTo = ({ bench, viewer }) => present(bench.position).leaks.filter(({ seat }) => seat === viewer.seat);

/** @param {Column} props */
function ViewPanel({ bench, viewer }) {
  const view = /** @type {Workshop.Values} */ (viewer.game.state);
  const common = /** @type {Workshop.Values} */ (present(bench.position?.viewers.at(-1)).game.state);
  /** @param {string} key */
  function markOf(key) {
    if (leaksTo({ bench, viewer }).some(({ message }) => message.includes(`\`${key}\``))) return "leaked";
    return JSON.stringify(view[key]) === JSON.stringify(common[key]) ? "" : "secret";
  }
  return h(Json, { value: view, markOf });
}

/** @param {Column} props */
const ActionsPanel = ({ bench, viewer: { game } }) => (game.you ? h(Actions, { bench, you: game.you }) : h("p.quiet", null, "A spectator has no actions."));

/** @param {Column} props */
function EventsPanel({ viewer: { log } }) {
  /** @param {Api.Entry} entry */
  function row({ seq, seat, action, events }) {
    const heading = h("p", null, h("b", null, seq || "Start"), seat !== null && ` ${viewerName(seat)} `, action && h(InlineJson, { value: action }));
    return h("li", { key: seq }, heading, h(Events, { events }));
  }
  return [
    h("ol.entries", null, log.slice(-ENTRIES_SHOWN).reverse().map(row)),
    log.length > ENTRIES_SHOWN && h("p.quiet", null, "Step back for earlier events."),
  ];
}

const PANELS = { View: ViewPanel, Actions: ActionsPanel, Events: EventsPanel, "Boards only": null };

/** @param {Api.Seat} seat */
function Standing({ awaiting, out, rank, score }) {
  if (rank !== null) return h("span.tag", { class: { lit: rank === 1 } }, ordinal(rank), score !== null && ` · ${score}`);
  return awaiting ? h("span.tag.lit", null, "To move") : out && h("span.tag", null, "Out");
}

/** @param {{ bench: Bench, game: Api.Game, seat: Api.Seat }} props */
function Controls({ bench, game, seat: { seat, out } }) {
  const onChange = (/** @type {{ currentTarget: HTMLSelectElement }} */ event) => bench.handOver(seat, event.currentTarget.value);
  const bots = bench.levels.map((level) => h("option", { key: level, value: level }, `${level} bot`));
  return [
    h("select", { "aria-label": `Who plays seat ${seat}`, value: bench.bots[seat] ?? "", onChange }, h("option", { value: "" }, "You"), bots),
    h(Button, { look: ".subtle", action: game.status === "active" && !out && (() => bench.move({ type: "resign", seat })) }, "Resign"),
  ];
}

/** @param {Column & { panel: keyof PANELS, screen: keyof SCREENS, onFault: OnFault }} props */
function ViewerCard({ bench, viewer, panel, screen, onFault }) {
  const { game } = viewer;
  const { you } = game;
  const Panel = PANELS[panel];
  const seat = viewer.seat === null ? null : game.seats[viewer.seat];
  const name = viewerName(viewer.seat);
  const leaks = leaksTo({ bench, viewer }).length > 0;
  return h(
    "section.viewer",
    { "aria-label": name, class: { awaited: seat?.awaiting, leaks } },
    h(
      "header",
      null,
      h("div.row.grow", null, h("h2", null, name), leaks ? h("span.tag.alarm", null, "Leak") : seat && h(Standing, seat)),
      seat && h(Controls, { bench, game, seat }),
    ),
    h(
      BoardFrame,
      { bench, viewer, screen, onFault: (fault) => onFault(viewer.seat, fault) },
      you?.can_undo && h(Button, { action: () => bench.move({ type: "undo", seat: you.seat }) }, "Undo"),
    ),
    Panel && h("div.data.stack", { role: "group", "aria-label": panel, tabindex: 0 }, h(Panel, { bench, viewer })),
  );
}

/** Buttons of which one is on. @template {string} Name @param {{ label: string, among: Record<Name, unknown>, chosen: Name, choose(name: Name): void }} props */
function Switch({ label, among, chosen, choose }) {
  const names = /** @type {Name[]} */ (Object.keys(among));
  const buttons = names.map((name) => h("button", { key: name, type: "button", "aria-pressed": name === chosen, onClick: () => choose(name) }, name));
  return h("div.switch", { role: "group", "aria-label": label }, buttons);
}

/** @param {{ bench: Bench, viewers: Workshop.Viewer[], onFault: OnFault }} props */
export function Seats({ bench, viewers, onFault }) {
  const [panel, setPanel] = useState(/** @type {keyof PANELS} */ ("View"));
  const [screen, setScreen] = useState(/** @type {keyof SCREENS} */ ("Phone"));
  return [
    h(
      "div.row.toolbar",
      null,
      h(Switch, { label: "Under each board", among: PANELS, chosen: panel, choose: (name) => setPanel(/** @type {keyof PANELS} */ (name)) }),
      h(
        "small.grow",
        null,
        panel === "Actions" ? "Press an action to play it." : PANELS[panel] && [h("span.secret", null, "Gold"), " is not sent to a spectator."],
      ),
      h(Switch, { label: "Screen", among: SCREENS, chosen: screen, choose: (name) => setScreen(/** @type {keyof SCREENS} */ (name)) }),
    ),
    h(
      "div.viewers",
      { class: { roomy: screen === "Laptop", stale: bench.stale } },
      viewers.map((viewer) => h(ViewerCard, { key: viewerName(viewer.seat), bench, viewer, panel, screen, onFault })),
    ),
  ];
}
