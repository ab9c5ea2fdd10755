// What waits for you, on every page: a card for the most pressing, a count, and a list of it all.

import { drawClock, isShort, warnIfLow } from "../game/clock.js";
import { call, get, persist, session } from "../lib/api.js";
import { find, h, show } from "../lib/dom.js";
import { capital, duration, listed, seatNames, shownName } from "../lib/old-words.js";
import { chime, mute, muted } from "../lib/sound.js";
import { accept, enter } from "../lib/tables.js";
import { announce, button, dialog, go, setCount } from "../lib/ui.js";
import { drawTable, sayLeaving } from "./bar.js";
import { activeGames, follow, isYours, tablesWhere, unopened } from "./waiting.js";

/** @typedef {{ key: string, text: string, short: boolean, quiet?: boolean, controls(): Child[] }} Matter */

const TABLES_SHOWN = 2;

/** @param {string | undefined} here The id of the game or the invite that this page shows. */
export async function startAlerts(here) {
  const me = session.user();
  if (!me) return;
  const bell = find("#bell");
  bell.hidden = false;
  const kinds = (await persist(() => get("/rules"))).results;
  /** @param {{ kind: string }} item */
  const nameOf = ({ kind }) => kinds.find((rules) => rules.kind === kind)?.name ?? kind;
  /** The matters that have been told, or null before the first look. @type {Set<string> | null} */
  let told = null;
  /** The matters that get a card, until it is dismissed. @type {Set<string>} */
  const carded = new Set();
  const list = h("div.stack.tight");

  /** @param {Api.Game} game @returns {Matter} */
  function aboutGame(game) {
    const others = seatNames(game.seats).filter((_, seat) => seat !== game.you?.seat);
    const name = game.tournament ? `tournament ${nameOf(game)}` : nameOf(game);
    const title = others.length ? `${name} with ${listed(others)}` : name;
    const yours = isYours(game);
    return {
      key: `${game.id} ${yours && game.you?.moves}`,
      text: yours ? `Your turn in ${title}.` : `${capital(title)} has started.`,
      short: isShort(game),
      // Bots can wait, so their games are only counted.
      quiet: !game.seats.some(({ user }) => user && user.id !== me?.id),
      controls: () => [yours && isShort(game) && drawClock(game), button(".small.primary", () => go(`/games/${game.id}`), null, yours ? "Play" : "Open")],
    };
  }

  /** @param {Api.Invite} invite @returns {Matter} */
  function aboutInvite(invite) {
    const wish = invite.rematch_of ? "wants a rematch" : `invites you to ${nameOf(invite)}`;
    const clock = isShort(invite) ? `, at ${duration(invite.turn_seconds ?? 0)} a move` : "";
    return {
      key: invite.id,
      text: `${shownName(invite.host)} ${wish}${clock}.`,
      short: isShort(invite),
      controls: () => [
        button(".small.primary", async () => enter(await accept(invite)), null, "Accept"),
        button(".small.decline", () => call("DELETE", `/invites/${invite.id}`), null, "Decline"),
      ],
    };
  }

  /** What a hidden tab shows is not seen, so it counts too. @param {{ id: string }} item */
  const unseen = ({ id }) => id !== here || document.hidden;

  function matters() {
    const games = activeGames().filter(
      (game) => unseen(game) && (isYours(game) || unopened.has(game.id) || (isShort(game) && game.id !== here && !game.you?.moves)),
    );
    const all = [...games.map(aboutGame), ...tablesWhere("invited").filter(unseen).map(aboutInvite)];
    return all.sort((a, b) => Number(b.short) - Number(a.short));
  }

  /** What was there before the page opened is only counted, unless its clock is short. @param {Matter[]} all */
  function tell(all) {
    const news = all.filter(({ key, short, quiet }) => !quiet && (told ? !told.has(key) : short));
    told = new Set(all.map(({ key }) => key));
    for (const { key, text } of news) {
      carded.add(key);
      announce(text);
    }
    if (news.some(({ short }) => short)) chime("call");
  }

  /** @param {Matter} matter @param {Child} [last] */
  const strip = ({ key, text, controls }, last) => h("div.strip", { "data-key": key }, h("span.grow", null, text), controls(), last);

  function draw() {
    const all = matters();
    tell(all);
    const card = all.find(({ key }) => carded.has(key));
    const dismiss = () => {
      carded.clear();
      draw();
    };
    show(find("#notice"), card && strip(card, button(".small.dismiss", dismiss, { "aria-label": "Dismiss" }, "×")));

    const tables = tablesWhere("accepted").sort((a, b) => Number(isShort(b)) - Number(isShort(a)));
    const bars = () => tables.filter(({ id }) => id !== here).map((table) => drawTable(table, nameOf(table)));
    show(find("#bar"), bars().slice(0, TABLES_SHOWN));
    show(list, all.length ? all.map((matter) => strip(matter)) : h("p.quiet", null, "Nothing needs you now."), bars());
    show(find("b", bell), all.length || null);
    bell.setAttribute("aria-label", `Waiting for you: ${all.length}`);
    setCount(all.length);
  }

  bell.onclick = () => {
    /** @param {{ target: HTMLInputElement }} event */
    const onchange = ({ target }) => {
      mute(!target.checked);
      chime("call");
    };
    const sound = h("label.row", null, h("input", { type: "checkbox", checked: !muted(), onchange }), "Sound for games with a short clock");
    dialog("Waiting for you", (close) => h("div.stack", null, list, sound, button("", close, null, "Close")));
  };
  addEventListener("pagehide", () => {
    // A page that goes before it has read its tables may have a search too.
    if (!told || tablesWhere("accepted").some(isShort)) sayLeaving();
  });
  setInterval(() => {
    const timed = activeGames().filter((game) => game.turn_seconds && unseen(game));
    for (const game of timed) warnIfLow(game, nameOf(game));
    if (told && timed.some(isShort)) draw();
  }, 1000);
  follow(here, draw);
}
