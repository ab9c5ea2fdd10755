// What no seat sees: the whole script, the dice to come, and the true state.

import { die } from "../../static/client/board/die.js";
import { plural } from "../../static/client/board/english.js";
import { Button } from "../../static/client/ui/controls.js";
import { Drawn } from "../../static/client/ui/drawn.js";
import { h } from "../../static/client/ui/h.js";
import { useLayoutEffect, useRef } from "../../static/client/vendor/hooks.js";
import { Events, Json } from "./json.js";
import { entryName, stepWords } from "./words.js";

/** @import { Bench } from "./bench.js" */

/** The list has this many moves on each side of the one shown. The slider reaches the rest. */
const NEARBY = 250;
const MAX_DICE = 30;

/** @param {{ bench: Bench }} props */
function Stepper({ bench }) {
  const { cursor } = bench;
  const end = bench.script.steps.length;
  /** @param {string} label @param {string} symbol @param {number} seq */
  const step = (label, symbol, seq) => {
    const off = seq === cursor || seq < 0 || seq > end;
    return h("button", { type: "button", "aria-label": label, title: label, "aria-disabled": off, onClick: () => off || bench.seek(seq) }, symbol);
  };
  const onInput = (/** @type {{ currentTarget: HTMLInputElement }} */ event) => bench.seek(event.currentTarget.valueAsNumber);
  return h(
    "div.stepper",
    null,
    step("To the start", "«", 0),
    step("Back", "‹", cursor - 1),
    h("input.grow", { type: "range", min: 0, max: end, value: cursor, "aria-label": "Move shown", onInput }),
    step("Forward", "›", cursor + 1),
    step("To the end", "»", end),
  );
}

/** @param {{ bench: Bench }} props */
function Moves({ bench }) {
  const { cursor, script, differs, problem, dropped } = bench;
  const list = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    const row = list.current?.querySelector("[aria-current=true]");
    if (list.current && row instanceof HTMLElement) list.current.scrollTop = row.offsetTop - list.current.clientHeight / 2;
  }, [cursor]);

  const rows = [];
  for (let seq = Math.max(0, cursor - NEARBY); seq <= Math.min(script.steps.length, cursor + NEARBY); seq++) {
    const [who, what] = seq ? stepWords(script.steps[seq - 1]) : ["Start", script.secret ? "a record's secret" : `seed ${script.seed ?? 0}`];
    const { dice } = seq ? script.steps[seq - 1] : script;
    const marks = { later: seq > cursor, differs: seq === differs?.seq, failed: seq === problem?.seq };
    const text = dice?.length ? `${what} (dice ${dice.join(" ")})` : what;
    const props = {
      type: "button",
      tabindex: seq === cursor ? 0 : -1,
      title: text,
      class: marks,
      "aria-current": seq === cursor,
      onClick: () => bench.seek(seq),
    };
    rows.push(h("li", { key: seq }, h("button", props, h("small", null, seq), h("b", null, who), h("span", null, text))));
  }
  const later = script.steps.length - cursor;
  return h(
    "section.moves",
    { "aria-label": "Moves" },
    h("header", null, h("h2.grow", null, "Moves"), h("output", null, `${cursor} of ${script.steps.length}`)),
    h(Stepper, { bench }),
    h("ol", { ref: list }, rows),
    later > 0 && h("small", null, `A move here replaces the next ${later === 1 ? "one" : later}.`),
    dropped && h(Button, { action: () => bench.open(dropped) }, `Bring back the other ${plural(dropped.script.steps.length, "move")}`),
  );
}

/** @param {{ bench: Bench }} props */
function NextDice({ bench }) {
  const dice = bench.nextDice;
  /** @param {number} face */
  function choice(face) {
    const onClick = () => dice.length < MAX_DICE && bench.fixDice([...bench.nextDice, face]);
    return h("button", { key: face, type: "button", "aria-label": `Add a ${face}`, onClick }, h(Drawn, { content: () => die(face) }));
  }
  return h(
    "section.luck",
    { "aria-label": "Next dice" },
    h(
      "header",
      null,
      h("h2", null, "Next dice"),
      h("output.grow", null, dice.join(" ") || "left to chance"),
      dice.length > 0 && h(Button, { look: ".subtle", action: () => bench.fixDice([]) }, "Clear"),
    ),
    h("div.faces", null, [1, 2, 3, 4, 5, 6].map(choice)),
  );
}

/** @param {{ position: Workshop.Position }} props */
const Truth = ({ position }) =>
  h(
    "section.truth",
    { "aria-label": "True state", tabindex: 0 },
    h("h2", null, "True state"),
    h(Json, { value: position.state, markOf: () => "" }),
    h("h2", null, `All events of ${entryName(position.at)}`),
    h(Events, { events: position.events }),
  );

/** @param {{ bench: Bench }} props */
export const Sidebar = ({ bench }) => h("aside", null, h(Moves, { bench }), h(NextDice, { bench }), bench.position && h(Truth, { position: bench.position }));
