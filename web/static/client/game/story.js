// A game's log as a list of moments: each has one event, its sentence, and the board after it.

import { does, listed, whom } from "../lib/old-words.js";

/** @type {Record<string, string>} */
const LEAVING = { resigned: "resigned", timed_out: "ran out of time", deleted: "deleted their account" };

/** @param {Api.Finished} ending @param {string[]} names @param {number[]} sides */
export function verdict({ reason, ranks, lost }, names, sides = [...names.keys()]) {
  if (!ranks) return reason === "voided" ? "Staff voided this game." : "The game ended with no result.";
  const winners = names.filter((_, seat) => ranks[seat] === 1);
  if (lost) return "The game is lost.";
  if (names.length === 1) return "The game is complete.";
  const together = new Set(sides.filter((_, seat) => ranks[seat] === 1)).size === 1;
  return winners.length > 1
    ? `${listed(winners.map((name, index) => (index ? whom(name) : name)))} ${together ? "win" : "tie"}.`
    : `${does(winners[0], "wins")}.`;
}

/** @param {Api.Entry} entry */
const isHidden = (entry) => entry.action?.type === "hidden";

export class Story {
  /** @type {Api.Entry[]} */
  entries = [];
  /** @type {Board.Moment[]} */
  moments = [];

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
    for (const event of entry.events) {
      const state = this.board.fold(this.moments.at(-1)?.state ?? this.opening, event, this.viewer);
      this.moments.push({ seq: entry.seq, mover: entry.seat, event, state, text: this.#tell(event) });
    }
  }

  /** Whether the game is over, and the moves that were hidden during it have yet to be filled in. */
  get veiled() {
    return this.board.reveals && this.ending !== null && this.entries.some(isHidden);
  }

  /** The viewer's own entries stay as they were shown, since it is those that the check of the draws is for. @param {Api.Entry[]} log */
  unveil(log) {
    const entries = this.entries.map((entry) => (isHidden(entry) ? log[entry.seq] : entry));
    this.entries = [];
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
    return this.moments.findLastIndex((moment) => moment.seq < seq);
  }

  /** @param {Api.Event} event */
  #tell(event) {
    if (event.type === "started") return "The game begins.";
    if (event.type === "finished") return verdict(/** @type {Api.Finished} */ (event), this.names, this.sides);
    if (event.type !== "withdrew") return this.board.tell(event, this.names);
    const { seat, reason } = /** @type {Api.Withdrew} */ (event);
    if (reason === "banned") return `${does(this.names[seat], "was")} banned.`;
    if (reason === "removed") return `${does(this.names[seat], "was")} removed by staff.`;
    return `${this.names[seat]} ${LEAVING[reason] ?? "left the game"}.`;
  }
}
