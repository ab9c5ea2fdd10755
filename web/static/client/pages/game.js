import { nextGame, share, whenListsChange } from "../alerts/waiting.js";
import { offerNotifications } from "../away/offer.js";
import { After } from "../game/after.js";
import { loadBoard } from "../game/boards.js";
import { confetti, shareResult } from "../game/cheer.js";
import { drawClock, isShort, warnIfLow } from "../game/clock.js";
import { fit } from "../game/fit.js";
import { howToPlay, isNew } from "../game/how-to-play.js";
import { focusNext, pressShortcut } from "../game/keys.js";
import { Live } from "../game/live.js";
import { keepPlace, lastPlace } from "../game/place.js";
import { sealPanel } from "../game/seal.js";
import { Story, verdict } from "../game/story.js";
import { Taps } from "../game/taps.js";
import { get, persist } from "../lib/api.js";
import { conductButtons } from "../lib/conduct.js";
import { find, h, show } from "../lib/dom.js";
import { watch } from "../lib/link.js";
import { listed, plural, seatNames, seenBy, whom } from "../lib/old-words.js";
import { present } from "../lib/present.js";
import { chime } from "../lib/sound.js";
import { noteFirstSight } from "../lib/tables.js";
import { announce, button, confirmThen, go, panel, setTitle } from "../lib/ui.js";
import { InTournament } from "../tournament/in-game.js";

const WORTH_SKIPPING = 8;

/** @param {HTMLElement} main @param {{ id: string, framed?: boolean }} data */
export default async function gamePage(main, { id, framed = false }) {
  const [first, kinds] = await Promise.all([get(`/games/${id}`), get("/rules")]);
  if (!first.available) throw new Error(`The rules of ${first.kind} are not installed now. This game waits, with no clock running.`);
  const rules = present(kinds.results.find((item) => item.kind === first.kind));
  const board = await loadBoard(rules);
  const names = seenBy(seatNames(first.seats), first.you?.seat);
  const story = new Story(board, first, names);
  const { seq: seenSeq, scratch } = lastPlace(first);
  const live = new Live(first, story, redraw, { hurryEnding: framed, seenSeq });
  const taps = new Taps(live, redraw);
  const tournament = first.tournament ? new InTournament(first, redraw) : null;
  /** @type {After | null} */
  let after = null;
  /** @type {{ moves: number, text: string } | null} */
  let hint = null;
  let wasYours = false;
  let loaded = false;

  function won() {
    const { seats, you } = live.game;
    const sides = new Set(seats.filter((seat) => seat.won).map((seat) => seat.side));
    return live.over && names.length > 1 && sides.size === 1 && Boolean(you && seats[you.seat].won);
  }

  function status() {
    const { game } = live;
    if (live.over && story.ending) return won() ? "You win!" : verdict(story.ending, names, story.sides);
    if (!live.caughtUp || game.status === "finished") return live.told(live.shown) ?? "Loading…";
    if (game.you?.legal_actions.length) return "Your turn";
    if (game.you && game.seats[game.you.seat].out) return "You are out. The others play on.";
    return `Waiting for ${listed(names.filter((_, seat) => game.seats[seat].awaiting).map(whom))}`;
  }

  function sinceLastHere() {
    if (!live.missed || !live.caughtUp || live.shown > live.missed.to || !live.told(live.missed.to)) return null;
    const { from, to } = live.missed;
    const more = to > from ? ` (${plural(to - from, "earlier step")} under Moves)` : "";
    return `${seenSeq < 0 && !live.game.you?.moves ? "So far" : "Since you were last here"}: ${story.moments[to].text}${more}`;
  }

  /** The whole log up to the moment shown, newest first. @param {number} at */
  function log(at) {
    const { missed } = live;
    const lines = story.moments
      .slice(0, at + 1)
      .map(({ text }, index) => text && live.told(index) && h("li", { class: { missed: missed && index >= missed.from && index <= missed.to } }, text));
    return panel("Moves", h("ol.log", { tabindex: 0, "aria-label": "Newest first" }, lines.reverse()));
  }

  function onward() {
    if (tournament && live.over) return tournament.onward();
    const next = live.game.you && !live.game.you.legal_actions.length && nextGame(live.game);
    return next && button(".small.primary.next", () => go(`/games/${next.id}`), null, "Next game");
  }

  async function askForHint() {
    const { seat, moves } = present(live.game.you);
    const say = (/** @type {string} */ text) => {
      hint = { moves, text };
      redraw();
    };
    const wanted = () => live.game.you?.moves === moves && live.game.status === "active";
    /** @param {{ code?: string, message: string }} error */
    const waiting = (error) => say(error.code === "solving" ? "The expert is still working this game out…" : error.message);
    const answer = await persist(async () => wanted() && get(`/games/${id}/hint`), waiting);
    if (!answer || !wanted()) return;
    const { action, value } = answer;
    const outlook = value === null ? "" : ` ${board.outlook(value)}`;
    board.suggest(action, scratch);
    say(`${board.describe(action, story.moments.at(-1)?.state, seat)}.${outlook}`);
  }

  function controls() {
    const { game } = live;
    const resign = () => confirmThen("Resign this game?", "You will place below everybody who is still in it.", "Resign", () => live.resign());
    const hints = !game.ranked && !game.tournament && rules.bot_levels.includes("expert");
    return [hints && button(".small", live.actions.length > 0 && askForHint, null, "Hint"), button(".small.subtle", resign, null, "Resign")];
  }

  function redraw() {
    const { game } = live;
    if (live.over && !after && won() && seenSeq < game.seq) confetti();
    if (live.over) after ??= new After(game, story, redraw);
    loaded ||= live.caughtUp;
    const at = after?.position ?? live.shown;
    const playing = game.you !== null && !live.over && !game.seats[game.you.seat].out;
    /** @type {Board.Scene} */
    const scene = {
      game,
      names,
      playing,
      // A board may clear its scratch when it is shown an earlier move, as it is while the log loads.
      scratch: loaded ? scratch : {},
      redraw,
      seat: game.you?.seat ?? null,
      state: story.moments[at]?.state ?? story.opening,
      next: story.moments[at + 1],
      better: after?.better,
      actions: live.actions,
      play: (action) => live.play(action).then(() => void (framed || offerNotifications(game))),
    };
    const yours = live.actions.length > 0;
    if (yours && !wasYours && story.moments[at]?.mover !== scene.seat) {
      announce("Your turn.");
      if (isShort(game)) chime("call");
    }
    // A hidden tab's game is out of date, and the alerts speak for it.
    if (!document.hidden) {
      share(game);
      if (live.caughtUp) warnIfLow(game, rules.name);
    }
    const arrived = yours && !wasYours;
    wasYours = yours;
    if (live.caughtUp && !document.hidden) keepPlace(game, story.entries.length - 1, scratch);
    const opponents = game.seats.flatMap(({ seat, user }) => {
      const buttons = conductButtons(user, game.id);
      return buttons ? [h("li", null, h("span.name", null, names[seat]), buttons)] : [];
    });
    const hadFocus = main.contains(document.activeElement);
    const note = after ? after.remark : taps.remark || (playing && hint?.moves === game.you?.moves && hint?.text) || sinceLastHere();
    const onlookerBehind = game.you && !playing && !after && story.moments.length - at > WORTH_SKIPPING;
    setTitle(game.you?.legal_actions.length ? `● Your turn · ${rules.name}` : rules.name);
    show(
      main,
      h(
        "div.row.heading",
        null,
        h(
          "div.grow",
          null,
          h("h1", null, rules.name),
          h("small", null, tournament && [tournament.link(), " · "], game.ranked ? "Ranked" : "Unranked", !game.you && " · Watching"),
        ),
        playing && controls(),
        onlookerBehind && button(".small", () => live.skipAhead(), null, "Skip ahead"),
        after && game.you && story.ending?.ranks && button(".small", () => shareResult(game, rules.name), null, "Share"),
        button(".small", () => howToPlay(rules), { "aria-label": "How to play" }, "?"),
      ),
      h(
        "div.game",
        null,
        h(
          "div.stack",
          null,
          h(
            "div.row.status",
            { class: { won: won() } },
            h(
              "div.grow.words",
              null,
              h("h2", { id: "status", tabindex: -1 }, status()),
              h("p.outcome", { "aria-live": "polite" }, !note && after?.outcome),
              h("p.hint", { "aria-live": "polite" }, note),
            ),
            onward(),
            drawClock(game),
          ),
          h("div", { id: "board" }, board.draw(scene)),
          after?.replay(),
        ),
        h(
          "div.stack",
          null,
          after ? [after.result(), after.analysis(), after.fairness()] : null,
          log(at),
          h("details.panel", { open: !after }, h("summary", null, "Rules"), h("p", null, [rules.summary, ...board.terms(game.options)].join(" "))),
          !after && sealPanel(game, board),
          opponents.length > 0 && h("details.panel", null, h("summary", null, "Report or block"), h("ul.rows", null, opponents)),
        ),
      ),
    );
    // If the focused control is gone, move the focus to just above the board.
    fit(find(".status .words"));
    taps.resume();
    if (arrived) focusNext(find("#board"));
    if (hadFocus && document.activeElement === document.body) find("#status").focus({ preventScroll: true });
  }

  if (first.status === "active") noteFirstSight(first);
  redraw();
  addEventListener("keydown", pressShortcut);
  if (first.you && first.status === "active" && isNew(rules) && !isShort(first) && !framed) live.hold(howToPlay(rules));
  addEventListener("resize", redraw);
  setInterval(() => live.game.turn_seconds && !live.over && redraw(), 1000);
  whenListsChange(redraw);
  watch(live);
}
