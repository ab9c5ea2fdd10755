// A game's log as a list of moments: each has one event, its sentence, and the board after it.

import { list, t } from "../lib/language.js";
import { present } from "../lib/present.js";
import { isYou } from "../lib/words.js";

/** @param {Api.Finished} ending @param {string[]} names @param {number[]} sides */
export function verdict({ reason, ranks, lost }, names, sides = [...names.keys()]) {
  if (!ranks) return reason === "voided" ? t("Staff voided this game.") : t("The game ended with no result.");
  if (lost) return t("The game is lost.");
  if (names.length === 1) return t("The game is complete.");
  const winners = names.filter((_, seat) => ranks[seat] === 1);
  if (winners.length === 1) return isYou(winners[0]) ? t("You win.") : t("{name} wins.", { name: winners[0] });
  const others = { names: list(winners.filter((name) => !isYou(name))) };
  const together = new Set(sides.filter((_, seat) => ranks[seat] === 1)).size === 1;
  if (winners.some(isYou)) return together ? t("You win with {names}.", others) : t("You tie with {names}.", others);
  return together ? t("{names} win.", others) : t("{names} tie.", others);
}

/** @param {string} name @param {string} reason */
function departure(name, reason) {
  /** For the viewer, and for anybody else. @type {Record<string, string[]>} */
  const sentences = {
    resigned: [t("You resigned."), t("{name} resigned.", { name })],
    timed_out: [t("You ran out of time."), t("{name} ran out of time.", { name })],
    deleted: [t("You deleted your account."), t("{name} deleted their account.", { name })],
    banned: [t("You were banned."), t("{name} was banned.", { name })],
    removed: [t("You were removed by staff."), t("{name} was removed by staff.", { name })],
  };
  return (sentences[reason] ?? [t("You left the game."), t("{name} left the game.", { name })])[isYou(name) ? 0 : 1];
}

/** @param {Api.Entry} entry */
const isHidden = (entry) => entry.action?.type === "hidden";

/** A game may have an event of its own by this name, but only in a move. @param {Api.Entry} entry */
export const isUndo = ({ action, events }) => !action && events[0]?.type === "undone";

/** @param {string} name */
const undoing = (name) => (isYou(name) ? t("You took a step back.") : t("{name} took a step back.", { name }));

export class Story {
  /** @type {Api.Entry[]} */
  entries = [];
  /** An `undo` is the page's own moment, which goes back to an earlier picture. No board is asked about its event. @type {(Board.Moment & { undo?: true })[]} */
  moments = [];
  /** The entries without the undos, and without the steps that they took back. @type {Api.Entry[]} */
  standing = [];
  /** The `seq` of each step that was taken back. @type {Set<number>} */
  undone = new Set();

  /** @param {Board} board @param {Api.Game} game @param {string[]} names */
  constructor(board, game, names) {
    this.board = board;
    this.names = names;
    this.sides = names.map((_, seat) => game.seats?.[seat]?.side ?? seat);
    this.viewer = game.you?.seat ?? null;
    this.opening = board.start(game);
  }

  /** Takes the next entry and ignores any other, since a move over HTTP brings its entry twice. @param {Api.Entry} entry */
  add(entry) {
    if (entry.seq !== this.entries.length) return;
    this.entries.push(entry);
    if (isUndo(entry)) return this.#undo(entry);
    this.standing.push(entry);
    for (const event of entry.events) this.#append({ seq: entry.seq, mover: entry.seat, event, text: this.#tell(event) });
  }

  /** @param {Api.Entry} entry */
  #undo({ seq, seat, events: [event] }) {
    const step = present(this.standing.pop());
    this.undone.add(step.seq);
    const state = this.moments.findLast((moment) => moment.seq < step.seq)?.state ?? this.opening;
    this.moments.push({ seq, mover: seat, event, text: undoing(this.names[present(seat)]), state, undo: true });
  }

  /** A finished game is replayed, and reviewed by its board, as it stood in the end. */
  dropUndone() {
    this.moments = this.moments.filter(({ seq, undo }) => !undo && !this.undone.has(seq));
  }

  /** @param {Omit<Board.Moment, "state">} moment */
  #append(moment) {
    this.moments.push({ ...moment, state: this.board.fold(this.#state, moment.event, this.viewer) });
  }

  get #state() {
    return this.moments.at(-1)?.state ?? this.opening;
  }

  /** Where seats play at their own pace, the log may have a bot's whole game first. This puts a finished game turn by turn. */
  sortByTurn() {
    const { turnOf, simultaneous } = this.board;
    if (!turnOf || !simultaneous) return;
    const all = this.moments;
    const seats = [...this.names.keys()].sort((a, b) => Number(b === this.viewer) - Number(a === this.viewer));
    const played = all.filter(({ seq, mover, event }) => seq > 0 && mover !== null && event.type !== "finished");
    const queues = seats.map((seat) => ({ seat, moments: played.filter(({ mover }) => mover === seat) }));
    this.moments = all.filter(({ seq }) => seq === 0);
    for (const _ of played) {
      const [next] = queues.filter(({ moments }) => moments.length).sort((a, b) => turnOf(this.#state, a.seat) - turnOf(this.#state, b.seat));
      this.#append(next.moments.splice(0, 1)[0]);
    }
    for (const moment of all) if (moment.seq > 0 && !played.includes(moment)) this.#append(moment);
  }

  /** Whether the game is over, and the moves that were hidden during it have yet to be filled in. */
  get veiled() {
    return this.board.reveals && this.ending !== null && this.entries.some(isHidden);
  }

  /** The viewer's own entries stay as they were shown, since it is those that the check of the draws is for. @param {Api.Entry[]} log */
  unveil(log) {
    const entries = this.entries.map((entry) => (isHidden(entry) ? log[entry.seq] : entry));
    this.entries = [];
    this.standing = [];
    this.moments = [];
    for (const entry of entries) this.add(entry);
  }

  get ending() {
    const last = this.moments.at(-1)?.event;
    return last?.type === "finished" ? /** @type {Api.Finished} */ (last) : null;
  }

  /** A sentence for each seat that withdrew. */
  get departures() {
    return this.moments.filter(({ event }) => event.type === "withdrew").map(({ text }) => text);
  }

  /** The index of the moment just before this entry. @param {number} seq */
  before(seq) {
    const first = this.moments.findIndex((moment) => moment.seq === seq);
    return first < 0 ? this.moments.findLastIndex((moment) => moment.seq < seq) : first - 1;
  }

  /** @param {Api.Event} event */
  #tell(event) {
    if (event.type === "started") return t("The game begins.");
    if (event.type === "finished") return verdict(/** @type {Api.Finished} */ (event), this.names, this.sides);
    if (event.type !== "withdrew") return this.board.tell(event, this.names);
    const { seat, reason } = /** @type {Api.Withdrew} */ (event);
    return departure(this.names[seat], reason);
  }
}
