// Tells of what waits for you: cards for news, a bar for the tables that you sit at, and a count.

import { warnIfLow } from "../game/clock.js";
import { get, persist } from "../lib/api.js";
import { t } from "../lib/language.js";
import { announce, waitingCount } from "../lib/messages.js";
import { chime } from "../lib/sound.js";
import { Store } from "../lib/store.js";
import { sentences } from "../lib/words.js";
import { Button } from "../ui/controls.js";
import { h } from "../ui/h.js";
import { useStore } from "../ui/hooks.js";
import { Dock } from "../ui/layout.js";
import { render } from "../vendor/preact.js";
import { findWaiting, gameName, gameNames, waiting } from "./matters.js";
import { MatterStrip, TableStrip } from "./strips.js";
import { activeGames, lists } from "./waiting.js";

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

/**
 * @param {string | undefined} here The id of the game or the invite that this page shows.
 * @param {string[]} earlier The keys of what waited before the page opened. That is only counted, unless its clock is short.
 */
export async function openDock(here, earlier) {
  render(h(Alerts), document.createElement("div"));
  for (const { kind, name } of (await persist(() => get("/rules"))).results) gameNames.set(kind, name);

  /** The keys that have been told, or null before the first look. @type {Set<string> | null} */
  let told = null;
  /** @param {Matter} matter */
  const isNews = ({ key, short, quiet }) => !quiet && (told ? !told.has(key) : short || !earlier.includes(key));

  function update() {
    waiting.set(findWaiting(here));
    const { matters } = waiting.value;
    const news = matters.filter(isNews);
    for (const { key, text, terms } of news) {
      queued.add(key);
      announce(sentences(text, terms));
    }
    told = new Set(matters.map(({ key }) => key));
    if (news.some(({ short }) => short)) chime("call");
    dealCards(matters);
    waitingCount.set(matters.length);
  }
  update();
  lists.subscribe(update);
  setInterval(() => {
    for (const game of activeGames()) if (game.id !== here || document.hidden) warnIfLow(game, gameName(game));
  }, 1000);
}
