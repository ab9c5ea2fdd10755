// A tournament's players, standings, crosstable, pairings and podium.

import { session } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { ordinal, plural, shownName } from "../lib/old-words.js";
import { button, panel } from "../lib/ui.js";
import { FORMATS, points, score, WITHDRAWALS } from "./words.js";

/** @import { Follower } from "./follower.js" */
/** @typedef {((user: Api.User) => Child) | null} Removal The organiser's button for a player. */

/** A wide screen puts the rows after this many in a second table, beside the first. */
const COLUMN = 20;
const NAMES_ON_A_STEP = 4;

/** @param {Api.User} user */
const isMe = (user) => user.id === session.user()?.id;
/** @param {Api.User} user */
const name = (user) => h("span.name", { title: user.username }, shownName(user));
/** @param {Follower} follower @param {"standings" | "pairings"} list */
const more = (follower, list) => follower[list].more && button(".small", () => follower.showMore(list), null, "Show more");
/** @param {Api.Tournament} tournament @param {Api.Pairing} pairing */
const linkTo = (tournament, { game, players }) => game && (tournament.public || players.some(isMe)) && `/games/${game}`;

/** @param {Follower} follower @param {Removal} removal */
export function drawPlayers(follower, removal) {
  const rows = follower.standings.rows.map(({ user }) => h("li", { "data-key": user.id, class: { own: isMe(user) } }, name(user), removal?.(user)));
  const { players, format } = follower.tournament;
  return panel(
    "Players",
    h("p.quiet", null, `${players} joined. It takes ${FORMATS[format].fewest} to ${FORMATS[format].most}.`),
    h("ol.entrants", null, rows),
    more(follower, "standings"),
  );
}

/** The crosstable's cells, by the ids of a player and an opponent. @param {Follower} follower */
function meetings({ tournament, pairings }) {
  const cells = new Map();
  for (const pairing of pairings.rows) {
    pairing.players.forEach((user, seat) => {
      const [other, href] = [pairing.players[1 - seat], linkTo(tournament, pairing)];
      if (!other) return;
      const text = pairing.points ? score(pairing.points[seat]) : "…";
      const title = `${pairing.points ? text : "Playing"} against ${shownName(other)}, round ${pairing.round}`;
      const cell = h(href ? "a" : "span", { href, title, "aria-label": href ? title : null }, text);
      cells.set(`${user.id} ${other.id}`, h("td.meeting", { class: { win: pairing.points?.[seat] === 1 } }, cell));
    });
  }
  return cells;
}

/** @param {Follower} follower @param {Removal} removal */
export function drawStandings(follower, removal) {
  const { tournament, standings, own } = follower;
  const opponents = tournament.format === "round_robin" ? standings.rows : [];
  const cells = opponents.length ? meetings(follower) : new Map();
  /** Ranks can be shared, so a letter ties each column to its player's row. @param {Api.User} user */
  const letterOf = (user) => String.fromCodePoint(65 + opponents.findIndex((row) => row.user.id === user.id));
  /** @param {Api.User} user */
  const mark = (user) => opponents.length > 0 && h("span.letter.quiet", { "aria-hidden": "true" }, letterOf(user));
  /** @param {Api.Placing} placing */
  const line = ({ rank, user, points, tiebreak, withdrawn }) =>
    h(
      "tr",
      { "data-key": user.id, class: { own: isMe(user) } },
      h("td.rank", null, rank),
      h("th", { scope: "row" }, h("div.who", null, mark(user), name(user), withdrawn ? h("span.tag", null, WITHDRAWALS[withdrawn]) : removal?.(user))),
      h("td.points", null, score(points)),
      h("td.quiet", null, score(tiebreak)),
      opponents.map(({ user: { id } }) => cells.get(`${user.id} ${id}`) ?? h("td.meeting", { class: { self: id === user.id } })),
    );
  /** @param {Api.Placing[]} rows */
  const table = (rows) =>
    h(
      "table.standings",
      null,
      h(
        "thead",
        null,
        h(
          "tr",
          null,
          ["Rank", "Player", "Points", "Tie-break"].map((text) => h("th", { scope: "col" }, text)),
          opponents.map(({ user }) => h("th.meeting", { scope: "col", title: shownName(user), "aria-label": shownName(user) }, letterOf(user))),
        ),
      ),
      h("tbody", null, rows.map(line)),
    );
  const rows = [...standings.rows];
  if (own.placing && !rows.some(({ user }) => isMe(user))) rows.push(own.placing);
  const columns = Array.from({ length: Math.ceil(rows.length / COLUMN) }, (_, index) => rows.slice(index * COLUMN, (index + 1) * COLUMN));
  return panel("Standings", h("div.sheets", { tabindex: 0, class: { cross: opponents.length } }, columns.map(table)), more(follower, "standings"));
}

/** @param {Follower} follower */
export function drawPairings(follower) {
  const { tournament, round, own } = follower;
  /** @param {Api.Pairing} pairing */
  function line(pairing) {
    const [{ players, points, game, table }, href] = [pairing, linkTo(tournament, pairing)];
    const text = points?.map(score).join("–") ?? (!game ? "Starting" : !href ? "Playing" : players.some(isMe) ? "Play" : "Watch");
    return h(
      "li",
      { class: { own: players.some(isMe) } },
      h("span.rank", null, table),
      name(players[0]),
      h(href ? "a.result" : "span.result", { href }, text, points && !game && players[1] && h("small", null, " forfeit")),
      players[1] ? name(players[1]) : h("span.quiet", null, "Bye"),
    );
  }
  /** @param {string} label @param {string} text @param {number} to */
  const step = (label, text, to) => button(".small", to >= 1 && to <= tournament.round && (() => follower.showRound(to)), { "aria-label": label }, text);
  const rows = follower.pairings.rows.filter((pairing) => pairing.round === round);
  if (own.pairing?.round === round && !rows.some(({ players }) => players.some(isMe))) rows.push(own.pairing);
  return h(
    "section.panel.stack",
    { "aria-label": "Pairings" },
    h("div.row", null, h("h2.grow", { "aria-live": "polite" }, `Round ${round}`), step("Earlier round", "‹", round - 1), step("Later round", "›", round + 1)),
    h("ol.pairings", null, rows.map(line)),
    more(follower, "pairings"),
  );
}

/** A step for each rank up to third. Players who share a rank share its step. @param {Follower} follower */
export function drawPodium({ standings }) {
  const steps = [1, 2, 3].map((rank) => {
    const placed = standings.rows.filter((row) => row.rank === rank);
    if (!placed.length) return null;
    const unnamed = placed.length - NAMES_ON_A_STEP;
    const cut = standings.more && placed.at(-1) === standings.rows.at(-1);
    return h(
      `li.place-${rank}`,
      null,
      placed.slice(0, NAMES_ON_A_STEP).map(({ user }) => name(user)),
      unnamed > 0 && h("span", null, cut ? "and others" : `and ${plural(unnamed, "other")}`),
      h("div.step", null, h("b.figure", null, ordinal(rank)), h("span", null, placed.length > 1 && "Shared, ", points(placed[0].points))),
    );
  });
  return h("section.felt", { "aria-label": "Podium" }, h("ol.podium", null, steps));
}
