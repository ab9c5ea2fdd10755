// Games as rows of a list: your own, a player's, or those to watch.

import { UnreadMark } from "../alerts/unread.js";
import { list, rich, t, tc } from "../lib/language.js";
import { dayAndTime, ordinal, seatNames, seenBy, sharesSides } from "../lib/words.js";
import { h } from "../ui/h.js";
import { FilterTabs, usePagedList } from "../ui/paged.js";
import { kindName } from "./kinds.js";

/** @typedef {{ id: string } | null} Player Whose games these are. With none, they are games to watch. */

/** Who else has a seat, as one phrase. @param {Api.Occupant[]} seats @param {Player} [player] */
export function company(seats, player) {
  const names = seenBy(seatNames(seats), null);
  return list(names.filter((_, index) => (seats[index].user ? seats[index].user.id !== player?.id : seats[index].bot)));
}

/** @param {Api.Game} game @param {Api.Seat | undefined} seat */
function standing(game, seat) {
  if (seat?.rank && sharesSides(game.seats)) return seat.won ? t("Won") : t("Lost");
  if (game.status === "finished") return seat?.rank ? ordinal(seat.rank) : t("No result");
  if (!game.available) return t("Paused");
  if (seat?.out) return t("Out");
  if (!game.you) return t("Watch");
  if (game.seats[game.you.seat].out) return tc("a game goes on", "Playing");
  return isYourTurn(game) ? t("Your turn") : t("Waiting");
}

/** @param {Api.Game} game */
export const isYourTurn = (game) => game.available && Boolean(game.you?.legal_actions.length);

/** @param {Api.Game} game */
const timeOf = (game) =>
  game.status === "finished" ? t("Ended {when}", { when: dayAndTime(game.updated_at) }) : t("Started {when}", { when: dayAndTime(game.created_at) });

/** Each row tells how its game went for `player`. @param {{ games: Api.Game[], kinds: Api.Rules[], player?: Player }} props */
export function GameRows({ games, kinds, player }) {
  const rows = games.map((game) => ({ game, players: company(game.seats, player), time: timeOf(game) }));
  const oldestFirst = [...rows].sort((a, b) => Date.parse(a.game.created_at) - Date.parse(b.game.created_at));
  const items = rows.map((row) => {
    const { game, players, time } = row;
    // Games with the same players in the same minute are numbered, since nothing else tells them apart.
    const alike = oldestFirst.filter((other) => other.game.kind === game.kind && other.players === players && other.time === time);
    const detail = alike.length > 1 ? `${time} · ${t("Game {number}", { number: alike.indexOf(row) + 1 })}` : time;
    const title = rich(players ? t("{game} with {players}") : t("{game} alone"), {
      game: h("b", null, kindName(game, kinds)),
      players: h("bdi", null, players),
    });
    const seat = player ? game.seats.find(({ user }) => user?.id === player.id) : undefined;
    return h(
      "li",
      { key: game.id },
      h(
        "a.row.grow",
        { href: `/games/${game.id}` },
        h("span.grow.two-lines", null, title, h("small", null, detail)),
        h(UnreadMark, { id: game.id }),
        h("span.tag", { class: { lit: !seat?.out && isYourTurn(game) } }, standing(game, seat)),
      ),
    );
  });
  return h("ul.rows", null, items);
}

/**
 * A paged list of games under its filters, which the page's query holds.
 * @param {{ path: "/games" | "/games/live" | `/users/${string}/games`, kinds: Api.Rules[], player?: Player, empty: string }} props
 */
export function GameList({ path, kinds, player, empty }) {
  const asked = new URLSearchParams(location.search);
  const names = [["", t("All games")], ...kinds.map(({ kind, name }) => [kind, name])];
  const statuses = Object.entries({ "": t("Any time"), active: t("In progress"), finished: t("Finished") });
  /** @param {string} name @param {string[][]} choices */
  const pick = (name, choices) => choices.find(([value]) => value === asked.get(name))?.[0] ?? "";
  const query = { kind: pick("kind", names), status: player ? pick("status", statuses) : "" };
  const filters = Object.entries(query).filter(([, value]) => value);
  const rows = usePagedList(`${path}?${new URLSearchParams([...filters, ["limit", "20"]])}`, {
    key: (game) => game.id,
    draw: (games) => h(GameRows, { games, kinds, player }),
    empty: filters.length ? t("No game fits these filters.") : empty,
  });
  return [
    h(
      "div.row",
      null,
      h(FilterTabs, { query, name: "kind", label: tc("kind", "Game"), choices: names }),
      player && h(FilterTabs, { query, name: "status", label: t("Status"), choices: statuses }),
    ),
    rows,
  ];
}
