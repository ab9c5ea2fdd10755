// What waits for you, on every page: cards for news, a bar for the tables that you sit at, and a count.

import { isShort, warnIfLow } from "../game/clock.js";
import { get, persist, send, session } from "../lib/api.js";
import { t } from "../lib/language.js";
import { announce, waitingCount } from "../lib/messages.js";
import { chime } from "../lib/sound.js";
import { remember } from "../lib/storage.js";
import { Store } from "../lib/store.js";
import { sentences } from "../lib/words.js";
import { Button } from "../ui/controls.js";
import { h } from "../ui/h.js";
import { useStore } from "../ui/hooks.js";
import { Dock } from "../ui/layout.js";
import { render } from "../vendor/preact.js";
import { endings } from "./endings.js";
import { findWaiting, gameName, gameNames, waiting } from "./matters.js";
import { MatterStrip, TableStrip } from "./strips.js";
import { activeGames, follow, lists, tablesWhere } from "./waiting.js";

/** @import { Matter } from "./matters.js" */

const MAX_CARDS = 2;
const MAX_TABLES = 2;

/** The cards in the dock, from the top down. */
const cards = new Store(/** @type {Matter[]} */ ([]));
/** The keys of news that waits for room in the dock. @type {Set<string>} */
const queued = new Set();

/**
 * A card stays until it is dealt with, and other news waits behind it. A short clock cannot wait, so it gets a second card.
 * That goes on top, because the dock grows upwards: the first card stays where it is.
 * @param {Matter[]} matters
 */
function dealCards(matters) {
  const shown = cards.value.flatMap(({ key }) => matters.find((matter) => matter.key === key) ?? []);
  for (const matter of matters) {
    const hasRoom = shown.length < (matter.short ? MAX_CARDS : 1);
    if (hasRoom && queued.delete(matter.key)) shown.unshift(matter);
  }
  cards.set(shown);
}

/** The news behind a card goes with it, so that one tap clears the dock. All of it stays under the bell. @param {Matter} card */
function dismiss(card) {
  queued.clear();
  cards.set(cards.value.filter(({ key }) => key !== card.key));
}

function Alerts() {
  const { tables } = useStore(waiting);
  /** @param {Matter} matter */
  const card = (matter) =>
    h(MatterStrip, { key: matter.key, matter }, h(Button, { look: ".small.dismiss", label: t("Dismiss"), action: () => dismiss(matter) }, "×"));
  const bars = tables.slice(0, MAX_TABLES).map((table) => h(TableStrip, { key: table.id, table }));
  return h(Dock, null, h("div", { id: "notice" }, useStore(cards).map(card)), h("div", { id: "bar" }, bars));
}

/** A page cannot tell whether another of ours follows it. So it only says that it is going, and the server waits to see. */
function sayLeaving() {
  // A page that goes before it has read its tables may have a search too.
  if (!session.token() || (lists.value && !tablesWhere("accepted").some(isShort))) return;
  send("/api/v1/invites/leaving", { method: "POST", token: session.token(), keepalive: true }).catch(() => {});
}

/** @param {string | undefined} here The id of the game or the invite that this page shows. */
export async function startAlerts(here) {
  if (!session.user()) return remember("endings", null);
  render(h(Alerts), document.createElement("div"));
  addEventListener("pagehide", sayLeaving);
  const earlierEndings = endings().map(({ id }) => id);
  for (const { kind, name } of (await persist(() => get("/rules"))).results) gameNames.set(kind, name);

  /** The keys that have been told, or null before the first look. @type {Set<string> | null} */
  let told = null;
  /** What waited before the page opened is only counted, unless its clock is short or no page has told of it. @param {Matter} matter */
  const isNews = ({ key, short, quiet, ending }) => !quiet && (told ? !told.has(key) : short || (ending && !earlierEndings.includes(ending.id)));

  follow(here);
  lists.subscribe(() => {
    if (!lists.value) return;
    waiting.set(findWaiting(here));
    const { matters } = waiting.value;
    const news = matters.filter(isNews);
    told = new Set(matters.map(({ key }) => key));
    for (const { key, text, terms } of news) {
      queued.add(key);
      announce(sentences(text, terms));
    }
    if (news.some(({ short }) => short)) chime("call");
    dealCards(matters);
    waitingCount.set(matters.length);
  });
  setInterval(() => {
    for (const game of activeGames()) if (game.id !== here || document.hidden) warnIfLow(game, gameName(game));
  }, 1000);
}
