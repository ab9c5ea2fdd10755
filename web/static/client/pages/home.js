import { loadBoard } from "../game/boards.js";
import { howToPlay } from "../game/how-to-play.js";
import { call, everything, get, session } from "../lib/api.js";
import { coalesced } from "../lib/coalesced.js";
import { h, show } from "../lib/dom.js";
import { company, gameRow } from "../lib/game-list.js";
import { hear } from "../lib/link.js";
import { plural, shownName } from "../lib/old-words.js";
import { loadFailure } from "../lib/paged.js";
import { accept, enter, quickMatch, startGame } from "../lib/tables.js";
import { button, panel, setTitle } from "../lib/ui.js";
import { tournamentRow } from "../tournament/row.js";
import { isOver } from "../tournament/words.js";
import { botTable, newTable, usualBots } from "./new-table.js";

const OPEN_TABLES_MS = 20_000;

/** @param {Api.Rules} rules */
async function kindCard(rules) {
  const { kind, name, summary } = rules;
  const board = await loadBoard(rules);
  const usual = { kind, options: board.firstChoice };
  return h(
    "section.panel.kind",
    { "aria-label": name },
    h("div.felt.art", { "aria-hidden": true }, board.art()),
    h(
      "div.row",
      null,
      h("h2.grow", null, name),
      button(".small", () => howToPlay(rules), null, "How to play"),
    ),
    h("p.quiet", null, summary),
    h(
      "div.fields",
      null,
      button(".primary", () => startGame({ ...usual, bots: Array(usualBots(rules, board)).fill("easy") }), null, "Play a bot"),
      button("", () => botTable(rules, board), null, "Bot options…"),
      button("", () => quickMatch(usual), null, "Quick match"),
      button("", () => newTable(rules, board), null, "Invite…"),
    ),
  );
}

/** @param {HTMLElement} main */
export default async function homePage(main) {
  const kinds = (await get("/rules")).results.reverse();
  /** @param {string} kind */
  const nameOf = (kind) => kinds.find((rules) => rules.kind === kind)?.name ?? kind;
  const lists = h("div.columns");
  const me = session.user();

  /** @param {{ kind: string }} item @param {string} detail */
  const about = (item, detail) => h("span.grow", null, h("b", null, nameOf(item.kind)), ` ${detail}`);

  /** @param {Api.Invite} invite */
  function inviteRow(invite) {
    const mine = invite.seats.find((seat) => seat.user?.id === me?.id);
    const link = h(
      "a.grow",
      { href: `/invites/${invite.id}` },
      about(invite, invite.host.id === me?.id ? company(invite.seats, me) : `from ${shownName(invite.host)}`),
    );
    if (mine?.status !== "invited") return h("li", null, link, h("span.tag", null, "Filling"));
    const decline = () => call("DELETE", `/invites/${invite.id}`).then(refresh);
    return h(
      "li",
      null,
      link,
      button(".small.primary", async () => enter(await accept(invite)), null, "Accept"),
      button(".small", decline, null, "Decline"),
    );
  }

  /** @param {Api.Invite} invite */
  function tableRow(invite) {
    const free = plural(invite.seats.filter((seat) => seat.status === "open").length, "free seat");
    const link = h("a.grow", { href: `/invites/${invite.id}` }, about(invite, `at ${shownName(invite.host)}'s table, ${free}`));
    return h(
      "li",
      null,
      link,
      button(".small", async () => enter(await accept(invite)), null, "Join"),
    );
  }

  /** @param {string} title @param {Element[]} rows @param {string | null} empty @param {Element} [more] */
  const list = (title, rows, empty, more) =>
    (rows.length > 0 || empty) && panel(title, rows.length ? [h("ul.rows", null, rows), more] : h("p.quiet", null, empty));

  const trouble = h("div.trouble");
  /** @type {() => Promise<void>} */
  const refresh = coalesced(() =>
    load().then(
      () => show(trouble),
      (error) => show(trouble, loadFailure("Games and tables", error, refresh)),
    ),
  );

  async function load() {
    const [live, open, active, finished, invites, tournaments] = await Promise.all([
      get("/games/live?limit=10").then((page) => page.results.filter((game) => !game.you).slice(0, 5)),
      get("/invites?box=open&limit=20").then((page) => page.results),
      me ? everything("/games?status=active") : [],
      me ? get("/games?status=finished&limit=5").then((page) => page.results) : [],
      me ? everything("/invites?status=pending") : [],
      me ? get("/tournaments?limit=20").then((page) => page.results.filter((tournament) => !isOver(tournament))) : [],
    ]);
    const yours = active.filter((game) => game.you.legal_actions.length);
    const games = [...yours, ...active.filter((game) => !yours.includes(game)), ...finished];
    const joinable = open.filter((table) => !invites.some((own) => own.id === table.id));
    setTitle("Play");
    show(
      lists,
      list("Invites", invites.map(inviteRow), null),
      list(
        "My games",
        games.map((game) => gameRow(game, kinds, me)),
        "Your games will appear here.",
        h("a", { href: "/history" }, "All your games"),
      ),
      list(
        "My tournaments",
        tournaments.map((tournament) => tournamentRow(tournament, kinds)),
        null,
      ),
      list("Open tables", joinable.map(tableRow), "Nobody is waiting at a public table."),
      list(
        "Games to watch",
        live.map((game) => gameRow(game, kinds)),
        null,
        h("a", { href: "/watch" }, "All games to watch"),
      ),
    );
  }

  const [kindCards] = await Promise.all([Promise.all(kinds.filter(({ open }) => open).map(kindCard)), refresh()]);
  const welcome = h(
    "div.hero",
    null,
    h("h1", null, "Pull up a chair"),
    h("p.quiet", null, "Play a bot, a friend or a stranger. You need no account, and you can check the dice."),
  );
  const cards = [h("div.columns", null, kindCards), h("p.row.centred", null, h("a", { href: "/tournaments" }, "Join or organise a tournament"))];
  // Somebody with games going wants those first.
  show(main, lists.querySelector(".lit, .primary") ? [h("h1", null, "Welcome back"), trouble, lists, cards] : [welcome, trouble, cards, lists]);
  setInterval(() => document.hidden || refresh(), OPEN_TABLES_MS);
  hear({ onOpen: refresh, onNotice: refresh });
}
