import { FriendsPanel, loadFriends } from "../friends/panel.js";
import { canHaveFriends } from "../friends/requests.js";
import { loadBoard } from "../game/boards.js";
import { t } from "../lib/language.js";
import { site } from "../lib/site.js";
import { Art } from "../tables/art.js";
import { HomeLists, loadLists, needsPlayer } from "../tables/home-lists.js";
import { loadKinds } from "../tables/kinds.js";
import { openWays } from "../tables/ways.js";
import { Button } from "../ui/controls.js";
import { h } from "../ui/h.js";
import { useTitle } from "../ui/hooks.js";

async function loadGames() {
  const kinds = await loadKinds();
  const offered = await Promise.all(kinds.filter(({ open }) => open).map(async (rules) => ({ rules, board: await loadBoard(rules) })));
  return { kinds, offered };
}

export async function load() {
  // The games can be played without the lists, which try again by themselves.
  const [games, lists, friends] = await Promise.all([loadGames(), loadLists().catch(() => null), canHaveFriends() ? loadFriends().catch(() => null) : null]);
  return { ...games, lists, friends };
}

/** @param {string} text */
const firstSentence = (text) => text.split(/(?<=[.!?])\s|(?<=[。！？])/)[0];

/** @param {{ rules: Api.Rules, board: Board }} props */
const KindCard = ({ rules, board }) =>
  h(
    "section.panel.kind",
    { "aria-label": rules.name },
    h(Art, { board }),
    h("div", null, h("h2", null, rules.name), h("p.quiet", null, board.tagline || firstSentence(rules.summary))),
    h(Button, { look: ".primary", action: () => openWays(rules, board) }, t("Play {game}", { game: rules.name })),
  );

/** @param {Awaited<ReturnType<typeof load>>} props */
export default function HomePage({ kinds, offered, lists, friends }) {
  useTitle(t("Play"));
  const games = [
    h(
      "div.columns",
      null,
      offered.map(({ rules, board }) => h(KindCard, { key: rules.kind, rules, board })),
    ),
    h("p.row.centred", null, h("a", { href: "/tournaments" }, t("Join or organise a tournament"))),
  ];
  const ownLists = h(HomeLists, { kinds, first: lists, friends: canHaveFriends() && h(FriendsPanel, { first: friends, offered }) });
  // Somebody who is awaited wants their lists first. That is settled once, so that news never turns the page over.
  const friendWaits = friends?.rows.some(({ status, online }) => online || status === "asking_you");
  if (lists && (needsPlayer(lists) || friendWaits)) return h("div.home.steady", null, h("h1", null, t("Welcome back")), ownLists, games);
  const welcome = h(
    "div.hero",
    null,
    h("h1", null, t("Pull up a chair")),
    h(
      "p.quiet",
      null,
      site.members_only
        ? t("Play a bot, a friend or another member. You can check the dice.")
        : t("Play a bot, a friend or a stranger. You need no account, and you can check the dice."),
    ),
  );
  return h("div.home.steady", null, welcome, games, ownLists);
}
