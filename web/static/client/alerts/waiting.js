// The games and invites of whoever is signed in, kept up to date from notices.

import { ownDeadline } from "../game/clock.js";
import { call, everything, persist, session } from "../lib/api.js";
import { coalesced } from "../lib/coalesced.js";
import { hear } from "../lib/link.js";
import { Store } from "../lib/store.js";
import { endings, markSeen, noteGame, noteNews, noteTable, settle, withoutNews } from "./endings.js";

/** Set whenever the games, the invites or the endings change. Its value says whether they have been read yet. */
export const lists = new Store(false);
/** The games that started while this page was open, and that no tab has shown. @type {Set<string>} */
export const unopened = new Set();

/** Active games, by id. @type {Map<string, Api.Game>} */
const games = new Map();
/** Pending invites, by id. @type {Map<string, Api.Invite>} */
const invites = new Map();
// No notice tells of your own move, so the tab that made it tells the others.
const tabs = new BroadcastChannel("parlour.games");
let lastShared = "";

const changed = () => lists.set(lists.value);

/** @param {Api.Game} game */
export const isYours = (game) => Boolean(game.you?.legal_actions.length);
/** It changes when there is something new to tell of the game. @param {Api.Game} game */
export const gameKey = (game) => `${game.id} ${isYours(game) && game.you?.moves}`;
/** @param {Api.Game} game */
export const hasOtherPeople = (game) => game.seats.some(({ user }) => user && user.id !== session.user()?.id);
/** @param {Api.Game} game */
const due = (game) => Date.parse(ownDeadline(game) ?? "") || Number.MAX_SAFE_INTEGER;
/** The nearest deadline comes first. */
export const activeGames = () => [...games.values()].sort((a, b) => due(a) - due(b));
/** @param {Api.Game} current */
export const nextGame = (current) => activeGames().find((game) => game.id !== current.id && isYours(game));
/** The pending invites at which your seat has this status, oldest first. @param {Api.InviteSeat["status"]} status */
export const tablesWhere = (status) =>
  [...invites.values()]
    .filter(({ seats }) => seats.some((seat) => seat.status === status && seat.user?.id === session.user()?.id))
    .sort((a, b) => Date.parse(a.created_at) - Date.parse(b.created_at));

/** @param {Api.Game} game */
function keep(game) {
  if (game.status !== "active") games.delete(game.id);
  else if (game.seq >= (games.get(game.id)?.seq ?? 0)) games.set(game.id, game);
}

/** @param {Api.Game} game */
function opened(game) {
  unopened.delete(game.id);
  keep(game);
  changed();
}

/** For the page that shows this game, which knows it best. @param {Api.Game} game */
export function share(game) {
  const version = `${game.id} ${game.seq}`;
  if (!game.you || !session.user() || version === lastShared) return;
  lastShared = version;
  if (game.status === "active") noteGame(game);
  else if (!document.hidden) markSeen(game.id);
  opened(game);
  tabs.postMessage(game);
}

/** Cancels, leaves or declines a table, with no card to say that it has ended. @param {string} id */
export async function leaveTable(id) {
  await withoutNews(id, () => call("DELETE", `/invites/${id}`));
  invites.delete(id);
  changed();
}

/** Reads both lists, and keeps them current. @param {string | undefined} here The game or the table on this page. */
export function follow(here) {
  /** Invites heard of during a read, which may be newer than its answer. @type {Api.Invite[]} */
  let heard = [];
  /** @param {Api.Invite} invite */
  const keepInvite = (invite) => (invite.status === "pending" ? invites.set(invite.id, invite) : invites.delete(invite.id));
  let invitesAreStale = true;

  // Reading the list does not count as opening a game, as reading the game itself would.
  const refresh = coalesced(async () => {
    if (invitesAreStale) {
      invitesAreStale = false;
      heard = [];
      const asked = Date.now();
      const pending = await persist(() => everything("/invites?status=pending"));
      invites.clear();
      [...pending, ...heard].forEach(keepInvite);
      tablesWhere("accepted").forEach(noteTable);
      await settle("tables", invites, asked);
    }
    const asked = Date.now();
    const active = await persist(() => everything("/games?status=active"));
    for (const id of games.keys()) if (!active.some((game) => game.id === id)) games.delete(id);
    active.forEach(keep);
    // A game without other people ends by your own move, so only the browser that plays it notes it.
    active.filter(hasOtherPeople).forEach(noteGame);
    await settle("games", games, asked);
    lists.set(true);
  });
  const readAll = () => {
    invitesAreStale = true;
    refresh();
  };

  lists.subscribe(() => !document.hidden && here && endings().some(({ id }) => id === here) && markSeen(here));
  tabs.onmessage = ({ data }) => opened(data);
  addEventListener("storage", ({ key }) => key === "parlour.endings" && changed());
  // You may have moved on another device.
  document.addEventListener("visibilitychange", () => (document.hidden ? changed() : readAll()));
  hear({
    onOpen: readAll,
    onNotice(notice) {
      const { type, invite, game } = notice;
      if (type === "tournament") {
        noteNews(notice);
        changed();
      } else if (invite) {
        heard.push(invite);
        keepInvite(invite);
        tablesWhere("accepted").forEach(noteTable);
        changed();
        if (invite.status !== "pending") readAll();
      } else if (game && (game !== here || document.hidden)) {
        if (type === "game_started") unopened.add(game);
        refresh();
      }
    },
  });
}
