import { hasOtherPeople, lists, nextGame, share } from "../alerts/waiting.js";
import { BoardView } from "../game/board.js";
import { loadBoard } from "../game/boards.js";
import { isShort, warnIfLow } from "../game/clock.js";
import { useHint } from "../game/hint.js";
import { howToPlay, isNew } from "../game/how-to-play.js";
import { Live } from "../game/live.js";
import { Moves, Opponents, Rules } from "../game/panels.js";
import { keepPlace, lastPlace } from "../game/place.js";
import { SealPanel } from "../game/seal.js";
import { Status, whatWasMissed } from "../game/status.js";
import { Story } from "../game/story.js";
import { Taps } from "../game/taps.js";
import { get } from "../lib/api.js";
import { t } from "../lib/language.js";
import { hear, watch } from "../lib/link.js";
import { announce } from "../lib/messages.js";
import { go } from "../lib/navigation.js";
import { noteFirstSight } from "../lib/notes.js";
import { present } from "../lib/present.js";
import { chime } from "../lib/sound.js";
import { Store } from "../lib/store.js";
import { seatNames, seenBy, shownName } from "../lib/words.js";
import { rulesOf } from "../tables/kinds.js";
import { useChat } from "../ui/chat-loader.js";
import { Button } from "../ui/controls.js";
import { confirmThen } from "../ui/dialogs.js";
import { h } from "../ui/h.js";
import { useInterval, useLoad, useModule, useStore, useTitle } from "../ui/hooks.js";
import { part, Top } from "../ui/layout.js";
import { useLayoutEffect, useRef, useState } from "../vendor/hooks.js";

/** @import { Position } from "../game/after/index.js" */
/** @typedef {Awaited<ReturnType<typeof load>>} Sitting */

const WORTH_SKIPPING = 8;
const SLOW_SECONDS = 3600;

/** A long clock against people, where a player is likely to leave the page. @param {Api.Game} game */
const isSlow = ({ turn_seconds, seats }) => (turn_seconds ?? 0) >= SLOW_SECONDS && seats.filter(({ user }) => user).length > 1;

/** A game is not watched after its end, so only a notice tells of this. @param {Api.Notice} notice @param {Api.Game} game */
const isLateVoid = (notice, game) => notice.event === "voided" && notice.game === game.id && game.status === "finished" && game.end_reason !== "voided";

/** @param {{ id: string, framed?: boolean }} data */
export async function load({ id, framed = false }) {
  const [game, kinds] = await Promise.all([get(`/games/${id}`), get("/rules")]);
  if (!game.available) throw new (await import("../game/unavailable.js")).Unavailable(game);
  const rules = present(await rulesOf(game, kinds.results));
  const [board, tournament] = await Promise.all([loadBoard(rules), game.tournament ? import("../game/in-tournament.js") : null]);
  const story = new Story(board, game, seenBy(seatNames(game.seats), game.you?.seat));
  const { seq: seenSeq, scratch } = lastPlace(game);
  const changes = new Store(null);
  const redraw = () => changes.set(null);
  const live = new Live(game, story, redraw, { hurryEnding: framed, seenSeq });
  if (game.status === "active") noteFirstSight(game);
  return { rules, live, taps: new Taps(live, redraw), changes, seenSeq, scratch, framed, tournament };
}

/** Follows the game, and tells the player and their other tabs what matters. @param {Sitting} props */
function useGame({ rules, live, changes, scratch, framed }) {
  useStore(changes);
  const { game, story } = live;
  useLayoutEffect(() => {
    if (game.you && game.status === "active" && isNew(rules) && !isShort(game) && !framed) live.hold(howToPlay(rules));
    watch(live);
    addEventListener("resize", live.redraw);
    if (game.tournament) hear({ onOpen() {}, onNotice: (notice) => isLateVoid(notice, live.game) && location.reload() });
  }, []);

  // A player is called once after each wait for somebody else.
  const canAct = live.actions.length > 0;
  const hasWaited = useRef(true);
  const mover = story.moments[live.shown]?.mover;
  hasWaited.current ||= !game.you?.legal_actions.length || (!story.board.simultaneous && !live.caughtUp && mover !== story.viewer);
  useLayoutEffect(() => {
    if (!canAct || !hasWaited.current) return;
    hasWaited.current = false;
    if (mover === story.viewer) return;
    announce(t("Your turn."));
    if (isShort(game)) chime("call");
  }, [canAct]);

  // If a redraw takes away the focused control, the focus goes to just above the board.
  const focused = document.activeElement;
  useLayoutEffect(() => void (focused?.isConnected === false && document.activeElement === document.body && part("status").focus()));

  // A hidden tab's game is out of date, and the alerts speak for it.
  const current = () => live.caughtUp && !document.hidden;
  useLayoutEffect(() => {
    if (!document.hidden) share(game);
    if (current()) keepPlace(game, story.entries.length - 1, scratch);
  });
  useInterval(() => current() && warnIfLow(live.game, rules.name), Boolean(game.turn_seconds) && !live.over && 1000);
  useTitle(game.you?.legal_actions.length ? `● ${t("Your turn")} · ${rules.name}` : rules.name);
}

/** @param {Sitting & { children: Content }} props */
function Heading({ rules, live: { game }, tournament, children }) {
  const link = tournament && game.tournament && [h(tournament.TournamentLink, { id: game.tournament }), " · "];
  const terms = h("small", null, link, game.ranked ? t("Ranked") : t("Unranked"), !game.you && ` · ${t("Watching")}`);
  return h(
    "div.row.heading",
    null,
    h("div.grow", null, h("h1", null, rules.name), terms),
    children,
    h(Button, { look: ".small", label: t("How to play"), action: () => void howToPlay(rules) }, "?"),
  );
}

/** The way to the next round, or to another game that waits for the player. @param {Sitting} props */
function Onward({ live, tournament }) {
  useStore(lists);
  const { game } = live;
  if (tournament && live.over) return h(tournament.NextRound, { game });
  const next = game.you && !game.you.legal_actions.length && nextGame(game);
  return next && h(Button, { look: ".small.primary.next", action: () => go(`/games/${next.id}`) }, t("Next game"));
}

/** @param {Sitting} props */
function Undo({ live, scratch }) {
  async function undo() {
    await live.undo();
    // What the player had chosen belongs to the position that they have left.
    for (const key of Object.keys(scratch)) Reflect.deleteProperty(scratch, key);
    live.redraw();
  }
  return live.game.you?.can_undo && h(Button, { look: ".small", action: live.actions.length > 0 && undo }, t("Undo"));
}

/** @param {Sitting} props */
export default function GamePage(props) {
  useGame(props);
  const { rules, live, taps, seenSeq, scratch, framed } = props;
  const { game, story } = live;
  const { board, names, moments } = story;
  const chat = useChat({ subject: "game", id: game.id }, game.you !== null && hasOtherPeople(game));
  const hint = useHint(live, scratch);
  const [position, seek] = useState(/** @type {Position | null} */ (null));
  const ending = useModule(() => import("../game/after/index.js"), game.status === "finished");
  const after = live.over ? ending : null;
  const ratings = useLoad(async () => (await get(`/games/${game.id}/ratings`)).results, []);
  useLayoutEffect(() => void (live.over && game.ranked && ratings.reload()), [live.over]);
  // A board may clear its scratch when it is shown an earlier move, as it is while the log loads.
  const loaded = useRef(false);
  loaded.current ||= live.caughtUp;

  const at = position?.at ?? live.shown;
  const mistake = position?.mistake;
  const playing = game.you !== null && !live.over && !game.seats[game.you.seat].out;
  const ended = { game, story, ratings: ratings.data ?? [], seek };
  /** @type {Board.Scene} */
  const scene = {
    game,
    names,
    playing,
    scratch: loaded.current ? scratch : {},
    redraw: live.redraw,
    seat: story.viewer,
    state: moments[at]?.state ?? story.opening,
    next: moments[at + 1]?.undo ? undefined : moments[at + 1],
    replaying: live.over && at < moments.length - 1,
    better: mistake && { seat: mistake.seat, action: mistake.decision.best },
    actions: live.actions,
    async play(action) {
      await live.play(action);
      if (!framed && isSlow(game)) import("../away/offer.js").then((offer) => offer.offerNotifications());
    },
  };

  const nameAtTable = (/** @type {Api.User} */ speaker) => names[game.seats.findIndex(({ user }) => user?.id === speaker.id)] ?? shownName(speaker);
  const resign = () => confirmThen(t("Resign this game?"), t("You will place below everybody who is still in it."), t("Resign"), () => live.resign());
  const hints = !game.ranked && !game.tournament && rules.bot_levels.includes("expert");
  const farBehind = game.you && !playing && !live.over && moments.length - at > WORTH_SKIPPING;
  const controls = [
    chat && h(chat.Button, { conversation: chat.conversation }),
    playing && hints && h(Button, { look: ".small", action: live.actions.length > 0 && hint.ask }, t("Hint")),
    playing && h(Button, { look: ".small.subtle", action: resign }, t("Resign")),
    farBehind && h(Button, { look: ".small", action: () => live.skipAhead() }, t("Skip ahead")),
    after && game.you && story.ending?.ranks && h(Button, { look: ".small", action: () => after.shareResult(game, board, rules.name) }, t("Share")),
  ];
  const note = live.over
    ? position && scene.replaying && after?.remarkOn(position, story)
    : taps.remark || (playing && hint.text) || whatWasMissed(live, seenSeq < 0);

  return [
    h(
      Top,
      { label: rules.name },
      h(Heading, props, controls),
      h(Status, { live, won: live.youWon, note, outcome: after?.outcomeOf(ended) }, h(Undo, props), h(Onward, props)),
    ),
    h(
      "div.game",
      null,
      h("div.stack", null, h(BoardView, { board, scene, taps }), after && [h(after.Review, ended), h(after.Replay, { story, at, seek })]),
      h(
        "div.stack",
        null,
        after && h(after.Result, ended),
        chat && h(chat.Panel, { conversation: chat.conversation, naming: () => nameAtTable }),
        after && h(after.Panels, { ...ended, celebrate: live.youWon && seenSeq < game.seq }),
        h(Moves, { live, at }),
        h(Rules, { game, rules, board }),
        !after && h(SealPanel, { game, board }),
        h(Opponents, { game, names }),
      ),
    ),
  ];
}
