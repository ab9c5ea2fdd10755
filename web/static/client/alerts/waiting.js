// The games and invites of whoever is signed in, kept up to date from notices.

import { ownDeadline } from "../game/clock.js";
import { everything, persist, session } from "../lib/api.js";
import { coalesced } from "../lib/coalesced.js";
import { hear } from "../lib/link.js";
import { Store } from "../lib/store.js";

/** Active games, by id. @type {Map<string, Api.Game>} */
const games = new Map();
/** Pending invites, by id. @type {Map<string, Api.Invite>} */
const invites = new Map();
/** The games that started while this page was open, and that no tab has shown. @type {Set<string>} */
export const unopened = new Set();
// No notice tells of your own move, so the tab that made it tells the others.
const tabs = new BroadcastChannel("parlour.games");
let onChange = () => {};
/** Set whenever the games or the invites change. Its value says whether they have been read yet. */
export const lists = new Store(false);
let lastShared = "";

/** @param {Api.Game} game */
export const isYours = (game) => Boolean(game.you?.legal_actions.length);
/** @param {Api.Game} game */
const due = (game) => Date.parse(ownDeadline(game) ?? "") || Number.MAX_SAFE_INTEGER;
/** The nearest deadline comes first. */
export const activeGames = () => [...games.values()].sort((a, b) => due(a) - due(b));
/** @param {Api.Game} current */
export const nextGame = (current) => activeGames().find((game) => game.id !== current.id && isYours(game));
/** The pending invites at which your seat has this status. @param {Api.InviteSeat["status"]} status */
export const tablesWhere = (status) =>
  [...invites.values()].filter(({ seats }) => seats.some((seat) => seat.status === status && seat.user?.id === session.user()?.id));

/** @param {Api.Game} game */
function keep(game) {
  if (game.status !== "active") games.delete(game.id);
  else if (game.seq >= (games.get(game.id)?.seq ?? 0)) games.set(game.id, game);
}

/** @param {Api.Game} game */
function opened(game) {
  unopened.delete(game.id);
  keep(game);
  onChange();
}

/** For the page that shows this game, which knows it best. @param {Api.Game} game */
export function share(game) {
  const version = `${game.id} ${game.seq}`;
  if (!game.you || !session.user() || version === lastShared) return;
  lastShared = version;
  opened(game);
  tabs.postMessage(game);
}

/** TRANSITIONAL @param {() => void} listener */
export function whenListsChange(listener) {
  lists.subscribe(listener);
}

/** `changed` is first called once both lists are read. @param {string | undefined} here The game on this page. @param {() => void} changed */
export function follow(here, changed) {
  /** Invites heard of during a read, which may be newer than its answer. @type {Api.Invite[]} */
  let heard = [];
  /** @param {Api.Invite} invite */
  const note = (invite) => (invite.status === "pending" ? invites.set(invite.id, invite) : invites.delete(invite.id));
  let invitesAreStale = true;

  // Reading the list does not count as opening a game, as reading the game itself would.
  const refresh = coalesced(async () => {
    if (invitesAreStale) {
      invitesAreStale = false;
      heard = [];
      const pending = await persist(() => everything("/invites?status=pending"));
      invites.clear();
      [...pending, ...heard].forEach(note);
    }
    const active = await persist(() => everything("/games?status=active"));
    for (const id of games.keys()) if (!active.some((game) => game.id === id)) games.delete(id);
    active.forEach(keep);
    onChange = changed;
    onChange();
    lists.set(true);
  });
  const readAll = () => {
    invitesAreStale = true;
    refresh();
  };

  tabs.onmessage = ({ data }) => {
    opened(data);
    lists.set(true);
  };
  // You may have moved on another device.
  document.addEventListener("visibilitychange", () => (document.hidden ? onChange() : readAll()));
  hear({
    onOpen: readAll,
    onNotice({ type, invite, game }) {
      if (invite) {
        heard.push(invite);
        note(invite);
        onChange();
      } else if (game && (game !== here || document.hidden)) {
        if (type === "game_started") unopened.add(game);
        refresh();
      }
    },
  });
}
