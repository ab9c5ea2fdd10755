import { get, nextPage } from "../lib/api.js";
import { h, show } from "../lib/dom.js";
import { button, setTitle } from "../lib/ui.js";
import { playerPath } from "../lib/words.js";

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

  let page = await get(`/leaderboards/${rules.kind}?by=${by}&period=${chosen.period}&limit=25`);
  const rows = page.results;

  /** @param {keyof typeof chosen} key @param {string} label @param {string[][]} choices */
  const tabs = (key, label, choices) =>
    h(
      "nav.tabs",
      { "aria-label": label },
      choices.map(([value, text]) => h("a", { href: `?${new URLSearchParams({ ...chosen, [key]: value })}`, "aria-current": value === chosen[key] }, text)),
    );

  /** @param {Api.Standing} standing */
  const line = ({ rank, user, value }) =>
    h(
      "tr",
      { class: { own: user.id === page.me?.user.id } },
      h("td.rank", null, rank),
      h(
        "th",
        { scope: "row" },
        h("a", { href: playerPath(user) }, user.display_name),
        user.display_name !== user.username && h("span.quiet", null, ` ${user.username}`),
      ),
      h("td", null, value),
    );

  async function more() {
    page = await nextPage(page);
    rows.push(...page.results);
    draw();
  }

  function draw() {
    const offPage = !rows.some((row) => row.user.id === page.me?.user.id);
    const head = h(
      "tr",
      null,
      ["Rank", "Player", MEASURES[by]].map((text) => h("th", { scope: "col" }, text)),
    );
    show(
      main,
      h(
        "div.narrow.stack",
        null,
        h("h1", null, "Leaderboards"),
        tabs(
          "kind",
          "Game",
          kinds.map(({ kind, name }) => [kind, name]),
        ),
        h("div.row", null, tabs("by", "Measure", measures), by !== "rating" && tabs("period", "Period", Object.entries(PERIODS))),
        h(
          "div.panel.stack",
          null,
          rows.length
            ? h("table.board", null, h("thead", null, head), h("tbody", null, rows.map(line), offPage && page.me && line(page.me)))
            : h("p.quiet", null, "No ranked games yet. A game is ranked when everybody in it has signed up."),
          page.next && button("", more, null, "Show more"),
        ),
      ),
    );
  }

  setTitle("Leaderboards");
  draw();
}
