// Games as rows of a list: your own, a player's, or those to watch.

import { h } from "./dom.js";
import { listed, ordinal, seatNames, sharesSides } from "./old-words.js";
import { filterTabs, pagedList } from "./paged.js";

const STATUSES = Object.entries({ "": "Any time", active: "In progress", finished: "Finished" });

/** Who else is at the table. @param {Api.Occupant[]} seats @param {{ id: string } | null} [player] */
export function company(seats, player) {
  const names = seatNames(seats).filter((_, index) => !player || seats[index].user?.id !== player.id);
  return names.length ? `with ${listed(names)}` : "alone";
}

/** @param {Api.Game} game @param {Api.Seat | undefined} seat */
function standing(game, seat) {
  if (seat?.rank && sharesSides(game.seats)) return seat.won ? "Won" : "Lost";
  if (game.status === "finished") return seat?.rank ? ordinal(seat.rank) : "No result";
  if (!game.available) return "Paused";
  if (seat?.out) return "Out";
  if (!game.you) return "Watch";
  if (game.seats[game.you.seat].out) return "Playing";
  return game.you.legal_actions.length ? "Your turn" : "Waiting";
}

/** The row tells how the game went for `player`. @param {Api.Game} game @param {Api.Rules[]} kinds @param {{ id: string } | null} [player] */
export function gameRow(game, kinds, player) {
  const name = kinds.find((rules) => rules.kind === game.kind)?.name ?? game.kind;
  const seat = player ? game.seats.find(({ user }) => user?.id === player.id) : undefined;
  const label = standing(game, seat);
  const day = game.status === "finished" && new Date(game.updated_at).toLocaleDateString(undefined, { dateStyle: "medium" });
  return h(
    "li",
    null,
    h(
      "a.row.grow",
      { href: `/games/${game.id}` },
      h("span.grow", null, h("b", null, name), ` ${company(game.seats, player)}`, day && h("small", null, ` · ${day}`)),
      h("span.tag", { class: { lit: label === "Your turn" } }, label),
    ),
  );
}

/**
 * A paged list of games under its filters, which the page's query holds.
 * @param {"/games" | "/games/live" | `/users/${string}/games`} path @param {Api.Rules[]} kinds
 * @param {{ player?: { id: string }, empty: string }} options With no player, the games are all in progress.
 */
export function gameList(path, kinds, { player, empty }) {
  const asked = new URLSearchParams(location.search);
  const names = [["", "All games"], ...kinds.map(({ kind, name }) => [kind, name])];
  /** @param {string} key @param {string[][]} choices */
  const pick = (key, choices) => choices.find(([value]) => value === asked.get(key))?.[0] ?? "";
  const chosen = { kind: pick("kind", names), status: player ? pick("status", STATUSES) : "" };
  const filters = Object.entries(chosen).filter(([, value]) => value);
  return [
    h("div.row", null, filterTabs(chosen, "kind", "Game", names), player && filterTabs(chosen, "status", "Status", STATUSES)),
    pagedList(`${path}?${new URLSearchParams([...filters, ["limit", "20"]])}`, {
      key: (game) => game.id,
      draw: (games) =>
        h(
          "ul.rows",
          null,
          games.map((game) => gameRow(game, kinds, player)),
        ),
      empty: filters.length ? "No game fits these filters." : empty,
    }),
  ];
}
