// The panel in which a bot plays every seat of many games. It asks outside the bench's queue, so no move or save waits for it.

import { plural } from "../../static/client/board/english.js";
import { send, sleep } from "../../static/client/lib/api.js";
import { Field, fieldsOf, Select } from "../../static/client/ui/forms.js";
import { h } from "../../static/client/ui/h.js";
import { useLayoutEffect, useState } from "../../static/client/vendor/hooks.js";
import { Charts } from "./charts.js";

const ROUTE = `/workshop/balance/${crypto.randomUUID()}`;
const POLL_MS = 500;
const GAMES = ["200", "1000", "5000"];

/** The latest answer to a question. Its report is `stale` while it is still an earlier question's. @param {object | undefined} question */
function useAnswer(question) {
  const [answer, setAnswer] = useState(/** @type {Workshop.Balance & { stale: boolean }} */ ({ running: true, report: null, problem: null, stale: false }));
  useLayoutEffect(() => {
    let wanted = Boolean(question);
    setAnswer((last) => ({ ...last, running: wanted, problem: null, stale: true }));
    (async () => {
      for (; wanted; await sleep(POLL_MS)) {
        /** @type {Workshop.Balance | null} */
        const next = await send(ROUTE, { method: "POST", body: question })
          .then((response) => response.json())
          .catch(() => null);
        if (!wanted || !next) continue;
        setAnswer((last) => ({ ...next, report: next.report ?? last.report, stale: !next.report }));
        wanted = next.running;
      }
    })();
    return () => {
      wanted = false;
    };
  }, [JSON.stringify(question)]);
  // If this does not arrive, the server stops the games when nobody asks after them.
  useLayoutEffect(() => () => void send(ROUTE, { method: "DELETE" }).catch(() => {}), []);
  return answer;
}

/** @param {{ bench: import("./bench.js").Bench }} props */
export function Balance({ bench: { script, levels, stamps } }) {
  const [{ bot, games }, choose] = useState(/** @type {Fields} */ ({ bot: "easy", games: GAMES[0] }));
  const { seats, options } = script;
  const { running, report, problem, stale } = useAnswer(seats ? { bot, games: Number(games), seats, options, stamp: stamps?.rules } : undefined);
  const played = stale ? 0 : (report?.games ?? 0);
  /** @param {string} label @param {string} name @param {string[]} values @param {string} chosen */
  const select = (label, name, values, chosen) => h(Field, { label }, h(Select, { name, choices: values.map((value) => [value, value]), chosen }));
  /** @param {{ currentTarget: HTMLFormElement }} event */
  const onInput = (event) => choose(fieldsOf(event.currentTarget));
  return h(
    "section.panel.stack.lesson.balance",
    { tabindex: 0, "aria-label": "Balance" },
    h("form.fields", { onInput }, select("Bot in every seat", "bot", [...new Set(["random", ...levels, bot])], bot), select("Games", "games", GAMES, games)),
    h(
      "div",
      null,
      h("progress", { max: games, value: played, "aria-label": "Games played" }),
      h("small", null, `${plural(played, "game")}${running ? " so far…" : " played"}`),
    ),
    problem && h("p.error", { role: "alert" }, problem),
    report && h("div.stack", { class: { stale } }, h(Charts, { report })),
  );
}
