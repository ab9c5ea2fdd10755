// What is wrong: errors, moves that now differ, and leaks. They go under the boards, which therefore never move.

import { capital } from "../../static/client/board/english.js";
import { Button } from "../../static/client/ui/controls.js";
import { h } from "../../static/client/ui/h.js";
import { newGame } from "./dialogs.js";
import { Events } from "./json.js";
import { entryName, viewerName } from "./words.js";

/** @import { Bench } from "./bench.js" */

/** @param {{ title: string, look?: string, action?: Content, children?: Content }} props */
const Notice = ({ title, look = "", action, children }) =>
  h(`div.notice${look}`, { role: "alert" }, h("div.row", null, h("h2.grow", null, title), action), children);

/** Text whose `names` are code. @param {string} text */
const withCode = (text) => text.split(/`([^`]+)`/).map((piece, index) => (index % 2 ? h("code", null, piece) : piece));

/** @param {{ title: string, fault: Workshop.Fault, action?: Content }} props */
const FaultNotice = ({ title, action, fault: { message, file, line, source, traceback } }) =>
  h(
    Notice,
    { title, action },
    h("p", null, withCode(message)),
    file && h("div.source", null, h("b", null, file, line && `:${line}`), source && h("pre", null, source)),
    traceback && h("details", null, h("summary", null, "Traceback"), h("pre", null, traceback)),
  );

/** @param {Workshop.Problem} problem */
function titleOf({ kind, seq }) {
  if (kind === "input") return "This game cannot be shown";
  if (seq == null) return "The game's code failed";
  return kind === "refused" ? `The rules now refuse ${entryName(seq)}` : `The game's code failed at ${entryName(seq)}`;
}

/** @param {{ bench: Bench, seq: number, was: Api.Event[], now: Api.Event[] }} props */
const DifferenceNotice = ({ bench, seq, was, now }) =>
  h(
    Notice,
    {
      title: `${capital(entryName(seq))} is the first that now differs`,
      look: ".mild",
      action: [h(Button, { action: () => bench.seek(seq) }, "Show it"), h(Button, { action: () => bench.acceptDifferences() }, "Accept the change")],
    },
    h("div.versus", null, h("b", null, "Was"), h(Events, { events: was }), h("b", null, "Now"), h(Events, { events: now })),
  );

/** @param {{ bench: Bench, boardFaults: Map<number | null, Workshop.Fault> }} props */
export function Notices({ bench, boardFaults }) {
  const { problem, differs, position, rules } = bench;
  const startAgain = rules && h(Button, { action: () => newGame(bench, rules) }, "Start again…");
  const [boardFault] = boardFaults.values();
  const where = boardFaults.size === position?.viewers.length ? "" : ` for ${[...boardFaults.keys()].map(viewerName).join(", ")}`;
  const leaks = [...new Set(position?.leaks.map(({ message }) => message))].map((message) => h("p", { key: message }, withCode(message)));
  return h(
    "div.notices",
    null,
    !bench.online &&
      h(Notice, { title: "The workshop has stopped", look: ".mild" }, h("p", null, withCode("Run `parlour dev` again, and this page goes on from here."))),
    !bench.stored && h(Notice, { title: "This browser has no room to keep the game", look: ".mild" }, h("p", null, "Reloading the page will lose it.")),
    problem && h(FaultNotice, { title: titleOf(problem), fault: problem, action: problem.kind !== "code" && startAgain }),
    boardFault && h(FaultNotice, { title: `The board failed${where}`, fault: boardFault }),
    differs?.now && h(DifferenceNotice, { bench, ...differs, now: differs.now }),
    leaks.length > 0 && h(Notice, { title: "A secret leaks here" }, leaks),
  );
}
