// The workshop's page. `Bench` has all of its state.

import { clearComplaint, complain, message } from "../../static/client/lib/messages.js";
import { Button } from "../../static/client/ui/controls.js";
import { h } from "../../static/client/ui/h.js";
import { useStore } from "../../static/client/ui/hooks.js";
import { useLayoutEffect, useRef, useState } from "../../static/client/vendor/hooks.js";
import { render } from "../../static/client/vendor/preact.js";
import { Balance } from "./balance.js";
import { Bench } from "./bench.js";
import { newGame, saveTest } from "./dialogs.js";
import { Notices } from "./notices.js";
import { Seats } from "./seats.js";
import { Sidebar } from "./sidebar.js";

const bench = new Bench(document.body.dataset.source ?? "");

/** @param {File | undefined} file */
async function openRecord(file) {
  clearComplaint();
  if (file) await bench.open({ record: await file.text() });
}

function RecordButton() {
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));
  /** @param {{ currentTarget: HTMLInputElement }} event */
  function onChange({ currentTarget }) {
    openRecord(currentTarget.files?.[0]).catch(complain);
    // Otherwise choosing the same file again would do nothing.
    currentTarget.value = "";
  }
  return [h(Button, { action: () => input.current?.click() }, "Open a record…"), h("input", { type: "file", hidden: true, ref: input, onChange })];
}

/** @param {{ panel: string, show(panel: string): void }} props `panel` is the one beside the boards, or empty. */
function Header({ panel, show }) {
  /** @param {string} name */
  const toggle = (name) => h("button", { type: "button", "aria-pressed": panel === name, onClick: () => show(panel === name ? "" : name) }, name);
  const { rules, source, editedAt, online } = bench;
  const watching = `Watching ${source.split("/").at(-1)}${editedAt ? ` · last saved at ${editedAt.toLocaleTimeString("en-GB")}` : ""}`;
  return h(
    "header.masthead",
    null,
    h("img", { src: "/static/client/icon.svg", alt: "", width: 28, height: 28 }),
    h("h1", null, rules?.name ?? "Workshop"),
    h("small.watching.grow", { class: { online, busy: bench.pending }, title: source }, online ? watching : "Stopped"),
    toggle("How to play"),
    toggle("Balance"),
    h(RecordButton),
    h(Button, { action: rules && (() => newGame(bench, rules)) }, "New game…"),
    h(Button, { look: ".primary", action: bench.position && (() => saveTest(bench)) }, "Save as a test…"),
  );
}

/** A panel and not the client's dialog, so that it stays open while its file is edited. @param {{ rules: Api.Rules }} props */
function HowToPlay({ rules: { how_to_play, summary } }) {
  const box = { tabindex: 0, "aria-label": "How to play" };
  // The server made this markup from the game's own file, with raw HTML off. A new key fetches its pictures again.
  if (how_to_play) return h("section.panel.stack.lesson", { ...box, key: bench.stamps?.board, dangerouslySetInnerHTML: { __html: how_to_play } });
  return h("section.panel.stack.lesson", box, h("p", null, summary), h("small", null, "To say more, write how-to-play.md beside the rules."));
}

function Message() {
  const { text, isError } = useStore(message) ?? {};
  const dismiss = h(Button, { label: "Dismiss", action: () => message.set(null) }, "×");
  return h("div", { role: "status" }, text && h("div.row.message", { class: { error: isError } }, h("p.grow", null, text), dismiss));
}

function Page() {
  useStore(bench.changes);
  const { rules, position } = bench;
  const [panel, show] = useState("");
  const [boardFaults, setBoardFaults] = useState(/** @type {Map<number | null, Workshop.Fault>} */ (new Map()));
  useLayoutEffect(() => void Object.assign(document, { title: rules ? `${rules.name} · Workshop` : "Workshop" }), [rules?.name]);

  /** @type {import("./seats.js").OnFault} */
  const onFault = (seat, fault) =>
    setBoardFaults((faults) => {
      const others = new Map([...faults].filter(([other]) => other !== seat));
      return fault ? others.set(seat, fault) : others;
    });

  return [
    h(Header, { panel, show }),
    h(Sidebar, { bench }),
    h(
      "main",
      { "aria-busy": bench.pending > 0 },
      h(
        "div.floor",
        null,
        h("div.tables", null, rules && position && h(Seats, { bench, viewers: position.viewers, onFault })),
        panel === "How to play" && rules && h(HowToPlay, { rules }),
        panel === "Balance" && h(Balance, { bench }),
      ),
      h("footer", null, h(Notices, { bench, boardFaults }), h(Message)),
    ),
  ];
}

addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const typing = event.target instanceof Element && event.target.closest("input, select, dialog");
  if (step && !typing && !event.altKey && !event.metaKey) bench.seek(bench.cursor + step);
});

render(h(Page), document.body);

// `parlour dev --seed` prints an address that names one of check_game's games. A reload must not open it again.
const sample = new URLSearchParams(location.search).get("sample");
if (sample !== null) {
  await bench
    .open({ sample: Number(sample) })
    .then(() => history.replaceState(null, "", location.pathname))
    .catch(complain);
}
bench.watch();
