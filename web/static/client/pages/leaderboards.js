import { get } from "../lib/api.js";
import { h, show } from "../lib/dom.js";
import { hidesUsername, playerPath, shownName } from "../lib/old-words.js";
import { filterTabs, pagedList } from "../lib/paged.js";
import { setTitle } from "../lib/ui.js";

/** @type {Record<string, string>} */
const MEASURES = { rating: "Rating", wins: "Wins", high_score: "High score" };
const PERIODS = { all: "All time", month: "This month", week: "This week" };

/** @param {HTMLElement} main */
export default async function leaderboardsPage(main) {
  const kinds = (await get("/rules")).results.reverse();
  const asked = Object.fromEntries(new URLSearchParams(location.search));
  const rules = kinds.find((item) => item.kind === asked.kind) ?? kinds[0];
  const measures = Object.entries(MEASURES).filter(([key]) => key !== "high_score" || rules.high_scores);
  const by = measures.some(([key]) => key === asked.by) ? asked.by : "rating";
  const chosen = { kind: rules.kind, by, period: by !== "rating" && asked.period in PERIODS ? asked.period : "all" };

  /** @param {Api.Standing[]} rows @param {{ me: Api.Standing | null }} page */
  function draw(rows, { me }) {
    /** @param {Api.Standing} standing */
    const line = ({ rank, user, value }) =>
      h(
        "tr",
        { class: { own: user.id === me?.user.id } },
        h("td.rank", null, rank),
        h("th", { scope: "row" }, h("a", { href: playerPath(user) }, shownName(user)), hidesUsername(user) && h("span.quiet", null, ` ${user.username}`)),
        h("td", null, value),
      );
    const head = ["Rank", "Player", MEASURES[by]].map((text) => h("th", { scope: "col" }, text));
    const offPage = me && !rows.some((row) => row.user.id === me.user.id);
    return h("table.board", null, h("thead", null, h("tr", null, head)), h("tbody", null, rows.map(line), offPage && line(me)));
  }

  const board = pagedList(`/leaderboards/${rules.kind}?by=${by}&period=${chosen.period}&limit=25`, {
    key: (/** @type {Api.Standing} */ row) => row.user.id,
    draw,
    empty: "No ranked games yet. A game is ranked when everybody in it has signed up.",
  });
  const names = kinds.map(({ kind, name }) => [kind, name]);
  setTitle("Leaderboards");
  show(
    main,
    h(
      "div.narrow.stack",
      null,
      h("h1", null, "Leaderboards"),
      filterTabs(chosen, "kind", "Game", names),
      h("div.row", null, filterTabs(chosen, "by", "Measure", measures), by !== "rating" && filterTabs(chosen, "period", "Period", Object.entries(PERIODS))),
      h("div.panel", null, board),
    ),
  );
}
