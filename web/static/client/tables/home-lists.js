// The home page's lists: the player's own invites, games and tournaments, and what is open to anybody.

import { everything, get, session } from "../lib/api.js";
import { t } from "../lib/language.js";
import { isOver, TournamentRow } from "../tournament/row.js";
import { LoadFailure, Panel } from "../ui/controls.js";
import { h } from "../ui/h.js";
import { useInterval, useLoad, useNotices } from "../ui/hooks.js";
import { useRef } from "../vendor/hooks.js";
import { GameRows, isYourTurn } from "./game-list.js";
import { InviteRow, OpenTableRow } from "./invite-rows.js";
import { ownSeat } from "./seating.js";

/** No notice tells of other people's tables and games, so they are read again this often. */
const POLL_MS = 20_000;

/** @typedef {{ live: Api.Game[], open: Api.Invite[], active: Api.Game[], finished: Api.Game[], invites: Api.Invite[], tournaments: Api.Tournament[] }} Lists */

/** @returns {Promise<Lists>} */
export async function loadLists() {
  const me = session.user();
  const [live, open, active, finished, invites, tournaments] = await Promise.all([
    get("/games/live?limit=10").then((page) => page.results.filter((game) => !game.you).slice(0, 5)),
    get("/invites?box=open&limit=20").then((page) => page.results.filter((invite) => !ownSeat(invite))),
    me ? everything("/games?status=active") : [],
    me ? get("/games?status=finished&limit=5").then((page) => page.results) : [],
    me ? everything("/invites?status=pending") : [],
    me ? get("/tournaments?limit=20").then((page) => page.results.filter((tournament) => !isOver(tournament))) : [],
  ]);
  active.sort((a, b) => Number(isYourTurn(b)) - Number(isYourTurn(a)));
  return { live, open, active, finished, invites, tournaments };
}

/** Whether a move or an answer is due. @param {Lists} lists */
export const needsPlayer = ({ active, invites, tournaments }) =>
  active.some(isYourTurn) || invites.some((invite) => ownSeat(invite)?.status === "invited") || tournaments.some(({ you }) => you?.game);

/**
 * The rows in the order in which they were first shown, so that news never puts one in another's place.
 * @template {{ id: string }} Row @param {Row[] | undefined} rows
 */
function useSteadyOrder(rows) {
  const shown = useRef(/** @type {string[]} */ ([]));
  const byId = new Map(rows?.map((row) => [row.id, row]));
  shown.current = [...new Set([...shown.current, ...byId.keys()])].filter((id) => byId.has(id));
  return shown.current.flatMap((id) => byId.get(id) ?? []);
}

/** @param {{ kinds: Api.Rules[], first: Lists | null, friends: Content }} props `friends` is their panel. */
export function HomeLists({ kinds, first, friends }) {
  const { data, error, reload } = useLoad(loadLists, first);
  useNotices({ onOpen: reload, onNotice: reload });
  useInterval(() => document.hidden || reload(), POLL_MS);

  const invites = useSteadyOrder(data?.invites).map((invite) => h(InviteRow, { key: invite.id, invite, kinds, onChange: reload }));
  const games = [...useSteadyOrder(data?.active), ...(data?.finished ?? []).filter(({ id }) => !data?.active.some((game) => game.id === id))];
  const tournaments = useSteadyOrder(data?.tournaments).map((tournament) => h(TournamentRow, { key: tournament.id, tournament, kinds }));
  const open = useSteadyOrder(data?.open).map((invite) => h(OpenTableRow, { key: invite.id, invite, kinds }));
  const live = useSteadyOrder(data?.live);

  const ownGames = [h(GameRows, { games, kinds, player: session.user() }), h("a", { href: "/history" }, t("All your games"))];
  return [
    error && h(LoadFailure, { sentence: t("Games and tables could not be loaded."), error, retry: reload }),
    data &&
      h(
        "div.columns",
        null,
        invites.length > 0 && h(Panel, { title: t("Invites") }, h("ul.rows", null, invites)),
        h(Panel, { title: t("My games") }, games.length ? ownGames : h("p.quiet", null, t("Your games will appear here."))),
        friends,
        tournaments.length > 0 && h(Panel, { title: t("My tournaments") }, h("ul.rows", null, tournaments)),
        h(Panel, { title: t("Open tables") }, open.length ? h("ul.rows", null, open) : h("p.quiet", null, t("Nobody is waiting at a public table."))),
        live.length > 0 && h(Panel, { title: t("Games to watch") }, h(GameRows, { games: live, kinds }), h("a", { href: "/watch" }, t("All games to watch"))),
      ),
  ];
}
