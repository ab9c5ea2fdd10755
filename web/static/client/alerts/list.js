// The dialog under the bell.

import { t } from "../lib/language.js";
import { chime, mute, muted } from "../lib/sound.js";
import { Button } from "../ui/controls.js";
import { openDialog } from "../ui/dialogs.js";
import { h } from "../ui/h.js";
import { useStore } from "../ui/hooks.js";
import { useRef } from "../vendor/hooks.js";
import { markSeen } from "./endings.js";
import { waiting } from "./matters.js";
import { MatterStrip, TableStrip } from "./strips.js";
import { lists } from "./waiting.js";

/** A row keeps its place while the dialog is open, and news goes last. */
function Rows() {
  const { matters, tables } = useStore(waiting);
  const isRead = useStore(lists);
  const order = useRef(/** @type {Set<unknown>} */ (new Set())).current;
  const rows = [
    ...matters.map((matter) => h(MatterStrip, { key: matter.key, matter })),
    ...tables.map((table) => h(TableStrip, { key: `${table.id} seated`, table })),
  ];
  for (const { key } of rows) order.add(key);
  const inOrder = [...order].flatMap((key) => rows.find((row) => row.key === key) ?? []);
  return h("div.matters", null, rows.length ? inOrder : h("p.quiet", null, isRead ? t("Nothing needs you now.") : t("Loading…")));
}

function SoundSwitch() {
  /** @param {{ currentTarget: HTMLInputElement }} event */
  function onChange(event) {
    mute(!event.currentTarget.checked);
    chime("call");
  }
  return h("label.row", null, h("input", { type: "checkbox", defaultChecked: !muted(), onChange }), t("Sound for games with a short clock"));
}

/** The endings that it lists count as seen once it is closed. */
export function openList() {
  openDialog(t("Waiting for you"), (close) => [h(Rows), h(SoundSwitch), h(Button, { action: close }, t("Close"))]).then(() => {
    for (const { ending } of waiting.value.matters) if (ending) markSeen(ending.id);
    lists.set(lists.value);
  });
}
