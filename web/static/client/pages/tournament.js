// One tournament, for its players, its organiser and a projector.

import { loadBoard } from "../game/boards.js";
import { isShort } from "../game/clock.js";
import { get } from "../lib/api.js";
import { go } from "../lib/navigation.js";
import { noteFirstSight, noteOf } from "../lib/notes.js";
import { rulesOf } from "../tables/kinds.js";
import { Heading, Share, Terms } from "../tournament/about.js";
import { Bracket } from "../tournament/bracket.js";
import { Entry, Join } from "../tournament/entry.js";
import { Fairness } from "../tournament/fairness.js";
import { Follower } from "../tournament/follower.js";
import { readLists } from "../tournament/lists.js";
import { isViewer, namingOf } from "../tournament/names.js";
import { Organiser } from "../tournament/organiser.js";
import { Pairings } from "../tournament/pairings.js";
import { Podium } from "../tournament/podium.js";
import { Players, Standings } from "../tournament/standings.js";
import { useChat } from "../ui/chat-loader.js";
import { h } from "../ui/h.js";
import { useStore, useTitle } from "../ui/hooks.js";

/** With more players, a projector gets smaller type. */
const FEW = 10;
/** With more players, a crosstable needs a wider page. */
const NARROW_CROSSTABLE = 6;

/** @param {PageData} parameters */
export async function load({ id }) {
  const [first, { results: kinds }] = await Promise.all([get(`/tournaments/${id}`), get("/rules")]);
  if (!first.fairness.secret) noteFirstSight(first);
  const rules = await rulesOf(first, kinds);

  /** Somebody who came from their game to see the standings is left here. @param {Api.Tournament} tournament */
  function goToNewGame({ you }) {
    const isNews = you?.game !== first.you?.game || isShort(first);
    if (you?.game && isNews && !noteOf(you.game) && !document.hidden && rules) return go(`/games/${you.game}`);
  }

  await goToNewGame(first);
  const follower = new Follower({ ...(await readLists(first)), tournament: first }, goToNewGame);
  const board = rules && (await loadBoard(rules));
  follower.follow();
  return { follower, kinds, board };
}

/** @param {Awaited<ReturnType<typeof load>>} props */
export default function TournamentPage({ follower, kinds, board }) {
  const view = useStore(follower);
  const { tournament, chart } = view;
  const { id, name, format, organiser, players, round, status, you } = tournament;
  useTitle(name);
  const chat = useChat({ subject: "tournament", id }, you !== null || isViewer(organiser));
  const naming = (/** @type {Api.User[]} */ speakers) => namingOf([organiser, ...view.standings.rows.map(({ user }) => user), ...speakers]);
  const broad = format === "round_robin" && chart !== null && players > NARROW_CROSSTABLE;
  // News can move any control here: a longer list pushes down all that follows it.
  return h(
    "div.tournament.steady",
    { class: { few: players <= FEW, started: round, broad } },
    h(Heading, { view, kinds }),
    h(
      "div.stack.lead",
      null,
      status === "finished" && h(Podium, { view }),
      you ? h(Entry, { follower, you }) : h(Join, { follower }),
      h(Organiser, { follower }),
    ),
    h("div.stack.list", null, format === "knockout" && chart && h(Bracket, { follower, chart }), h(round ? Standings : Players, { follower })),
    h(
      "div.stack.rest",
      null,
      round > 0 && h(Pairings, { follower }),
      h(Share, { tournament }),
      chat && h(chat.Panel, { conversation: chat.conversation, naming }),
    ),
    h("div.columns.terms", null, h(Terms, { tournament, board }), h(Fairness, { tournament, board })),
  );
}
