// One viewer's board, in a frame of its own: a board may keep state in its module, take keys and ask how wide the window is.
// The frame is told only what the API would tell that viewer.

import { show } from "../../static/client/board/dom.js";
import { pressShortcut } from "../../static/client/game/keys.js";
import plain from "../../static/client/game/plain.js";
import { isUndo, Story } from "../../static/client/game/story.js";
import { message } from "../../static/client/lib/messages.js";
import { present } from "../../static/client/lib/present.js";
import { seenBy } from "../../static/client/lib/words.js";
import { viewerName } from "./words.js";

const GAME_FILE = /\/static\/games\/[^/]+\/([^\s:?)]+)[^\s:]*:(\d+)/;

const place = present(document.querySelector("#board"));
/** @type {Promise<Board | null> | undefined} */
let loading;
/** What the player has chosen on the board, but not yet played. */
let scratch = {};
/** The log that was last drawn. @type {Api.Entry[]} */
let shown = [];

/** @param {Workshop.FromFrame} news */
const tell = (news) => parent.postMessage(news, location.origin);

/** Tells the page of an error, with the first of the game's own lines that `trace` names. @param {string} text @param {string} trace */
async function report(text, trace) {
  const found = trace.match(GAME_FILE);
  if (!found) return tell({ type: "fault", fault: { message: text } });
  const [address, name, line] = found;
  const code = await fetch(address.replace(/:\d+$/, "")).then(
    (response) => response.text(),
    () => "",
  );
  tell({ type: "fault", fault: { message: text, file: `static/${name}`, line: Number(line), source: code.split("\n")[Number(line) - 1]?.trim() } });
}

// All of a board's errors come here, through `reportError`. Only this event knows the line of a syntax error.
addEventListener("error", (event) => {
  event.preventDefault();
  report(String(event.error ?? event.message), `${event.error?.stack} ${event.filename}:${event.lineno}`);
});
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  reportError(event.reason);
});
addEventListener("securitypolicyviolation", ({ effectiveDirective, blockedURI, sourceFile, lineNumber }) =>
  report(`The Content Security Policy refused this (${effectiveDirective}: ${blockedURI}).`, `${sourceFile}:${lineNumber}`),
);
// The kit's buttons catch what their handlers throw.
message.subscribe(() => message.value?.isError && reportError(message.value.cause));

/** The game's board, or null if it does not load. @param {Api.Rules} rules @returns {Promise<Board | null>} */
async function load({ board, styles }) {
  const link = styles && document.head.appendChild(Object.assign(document.createElement("link"), { rel: "stylesheet", href: styles }));
  const styled = link && new Promise((done) => Object.assign(link, { onload: done, onerror: done }));
  try {
    const [own] = await Promise.all([board && import(board), styled]);
    if (own && !own.default) throw new Error("board.js has no default export.");
    return { ...plain, ...own?.default };
  } catch (error) {
    reportError(error);
    return null;
  }
}

/** @param {Board} board @param {Workshop.Sight} sight */
function draw(board, { game, log, seat, record }) {
  const names = seenBy([...game.seats.keys()].map(viewerName), seat);
  const story = new Story(board, game, names);
  for (const entry of log) story.add(entry);
  if (record && story.veiled) story.unveil(record);

  /** @type {Board.Scene} */
  const scene = {
    game,
    names,
    seat,
    scratch,
    state: story.moments.at(-1)?.state ?? story.opening,
    next: undefined,
    replaying: false,
    playing: seat !== null && game.status === "active" && !game.seats[seat].out,
    actions: game.you?.legal_actions ?? [],
    redraw: () => show(place, board.draw(scene)),
    async play(action) {
      if (!scene.actions.length) return;
      // The page answers with the next position, or with this one again.
      scene.actions = [];
      tell({ type: "play", action: JSON.parse(JSON.stringify(action)) });
      scene.redraw();
    },
  };
  scene.redraw();
  const latest = story.moments.filter(({ seq, event, undo }) => seq === game.seq && (undo || !board.withholds(event, scene.state, game)));
  tell({ type: "told", text: latest.map(({ text }) => text).join(" ") });
}

/** Whether a log goes on from an earlier one, and takes nothing back. @param {Api.Entry[]} log @param {Api.Entry[]} earlier */
function follows(log, earlier) {
  const text = (/** @type {Api.Entry[]} */ entries) => JSON.stringify(entries.map(({ events }) => events));
  return text(log.slice(0, earlier.length)) === text(earlier) && !log.slice(earlier.length).some(isUndo);
}

addEventListener("message", async (/** @type {MessageEvent<Workshop.Sight>} */ { source, data: sight }) => {
  if (source !== parent) return;
  loading ??= load(sight.rules);
  const board = await loading;
  if (!follows(sight.log, shown)) scratch = {};
  shown = sight.log;
  // As on a server, a game whose board fails can be played on the plain one.
  if (!board) return draw(plain, sight);
  try {
    tell({ type: "fault", fault: null });
    draw(board, sight);
  } catch (error) {
    reportError(error);
    draw(plain, sight);
  }
});
addEventListener("keydown", pressShortcut);
// A double click would otherwise make a second move, in a position that was not seen.
place.addEventListener("click", (event) => event instanceof MouseEvent && event.detail > 1 && event.stopPropagation(), true);
new ResizeObserver(() => place.hasChildNodes() && tell({ type: "height", height: document.body.offsetHeight })).observe(document.body);
tell({ type: "ready" });
