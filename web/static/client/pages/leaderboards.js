import { canHaveFriends } from "../friends/requests.js";
import { number, t, tc } from "../lib/language.js";
import { hidesUsername, playerPath, seenBy, shownName } from "../lib/words.js";
import { loadKinds } from "../tables/kinds.js";
import { h } from "../ui/h.js";
import { useTitle } from "../ui/hooks.js";
import { FilterTabs, usePagedList } from "../ui/paged.js";

/** @type {Record<string, string>} */
const MEASURES = { rating: t("Rating"), wins: t("Wins"), high_score: t("High score") };
const PERIODS = { all: t("All time"), month: t("This month"), week: t("This week") };
const CIRCLES = { everyone: t("Everyone"), friends: t("Friends") };

export const load = async () => ({ kinds: await loadKinds() });

/** The viewer's own row comes last if it is further down than these. @param {{ rows: Api.Standing[], me: Api.Standing | null, measure: string }} props */
function Standings({ rows, me, measure }) {
  const shown = me && !rows.some(({ user }) => user.id === me.user.id) ? [...rows, me] : rows;
  const head = [t("Rank"), t("Player"), measure].map((text) => h("th", { scope: "col" }, text));
  const lines = shown.map(({ rank, user, value }) =>
    h(
      "tr",
      { key: user.id, class: { own: user.id === me?.user.id } },
      h("td.rank", null, number(rank)),
      h(
        "th",
        { scope: "row" },
        h("a", { href: playerPath(user), dir: "auto" }, seenBy([shownName(user)], null)),
        hidesUsername(user) && h("span.quiet", null, ` ${user.username}`),
      ),
      h("td", null, number(value)),
    ),
  );
  return h("table.board", null, h("thead", null, h("tr", null, head)), h("tbody", null, lines));
}

/** @param {{ kinds: Api.Rules[] }} props */
export default function LeaderboardsPage({ kinds }) {
  useTitle(t("Leaderboards"));
  const asked = Object.fromEntries(new URLSearchParams(location.search));
  const rules = kinds.find(({ kind }) => kind === asked.kind) ?? kinds[0];
  const measures = Object.entries(MEASURES).filter(([key]) => key !== "high_score" || rules.high_scores);
  const by = measures.some(([key]) => key === asked.by) ? asked.by : "rating";
  const amongFriends = canHaveFriends() && asked.among === "friends";
  const query = {
    kind: rules.kind,
    by,
    period: by !== "rating" && Object.hasOwn(PERIODS, asked.period) ? asked.period : "all",
    ...(amongFriends && { among: "friends" }),
  };
  const board = usePagedList(`/leaderboards/${rules.kind}?by=${by}&period=${query.period}&limit=25${amongFriends ? "&among=friends" : ""}`, {
    key: (/** @type {Api.Standing} */ row) => row.user.id,
    draw: (/** @type {Api.Standing[]} */ rows, /** @type {{ me: Api.Standing | null }} */ { me }) => h(Standings, { rows, me, measure: MEASURES[by] }),
    empty: amongFriends
      ? t("Neither you nor your friends are on this board yet.")
      : t("No ranked games yet. A game is ranked when everybody in it has signed up."),
  });
  return h(
    "div.narrow.stack",
    null,
    h("h1", null, t("Leaderboards")),
    h(FilterTabs, { query, name: "kind", label: tc("kind", "Game"), choices: kinds.map(({ kind, name }) => [kind, name]) }),
    h(
      "div.row",
      null,
      h(FilterTabs, { query, name: "by", label: t("Measure"), choices: measures }),
      by !== "rating" && h(FilterTabs, { query, name: "period", label: t("Period"), choices: Object.entries(PERIODS) }),
      canHaveFriends() && h(FilterTabs, { query: { among: "everyone", ...query }, name: "among", label: t("Players"), choices: Object.entries(CIRCLES) }),
    ),
    h("div.panel", null, board),
  );
}
