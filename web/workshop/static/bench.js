// The game on the workbench: its script, the position shown, and every way to change them. The server keeps none of it.

import { ApiError, send, sleep } from "../../static/client/lib/api.js";
import { clearComplaint, complain } from "../../static/client/lib/messages.js";
import { Store } from "../../static/client/lib/store.js";

const POLL_MS = 300;
// The server stops a rule that loops long before this.
const ANSWER_MS = 120_000;

/** @param {"show" | "test"} route @param {Workshop.Question} body @returns {Promise<Workshop.Answer>} */
async function ask(route, body) {
  const response = await send(`/workshop/${route}`, { method: "POST", body, signal: AbortSignal.timeout(ANSWER_MS) });
  return response.json();
}

/** The script without what it logged before, so that what it logs now counts as right. @param {Workshop.Script} script */
export const withoutEvents = (script) => ({ ...script, events: null, steps: script.steps.map((step) => ({ ...step, events: null })) });

/** The script without the last `count` dice that it fixes. @param {Workshop.Script} script @param {number} count */
function withoutDice(script, count) {
  if (!count) return script;
  const index = script.steps.findLastIndex((step) => step.dice?.length);
  if (index < 0) return { ...script, dice: script.dice?.slice(0, -count) };
  return { ...script, steps: script.steps.with(index, { ...script.steps[index], dice: script.steps[index].dice?.slice(0, -count) }) };
}

export class Bench {
  changes = new Store(null);
  /** @type {Workshop.Script} */
  script = { steps: [] };
  /** The entry that the author asked to see, or null for the last. It outlasts an error that stops the game short of it. @type {number | null} */
  at = null;
  /** The game as it was before moves were last dropped from it. @type {Workshop.Place | null} */
  dropped = null;
  /** The level of the bot in each seat that has one. @type {Record<number, string>} */
  bots = {};
  /** The dice chosen for the next move, in place of any that the script has waiting. @type {number[] | null} */
  dice = null;

  // From the server. The rules and the position are the last good ones.
  /** @type {Api.Rules | null} */
  rules = null;
  /** @type {string[]} */
  levels = [];
  /** @type {Workshop.Position | null} */
  position = null;
  /** Whether the position is from before the problem. */
  stale = false;
  /** @type {Workshop.Difference | null} */
  differs = null;
  /** @type {Workshop.Problem | null} */
  problem = null;
  /** @type {Workshop.Stamps | null} */
  stamps = null;
  online = true;
  /** Whether the browser had room to keep the script. */
  stored = true;
  /** When a saved file was last noticed. @type {Date | null} */
  editedAt = null;

  /** How many requests are running or waiting. They go one at a time, since each builds on the last. */
  pending = 0;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #refreshWaits = false;
  #storageKey;
  #lastStored = "";

  /** @param {string} source The game's folder or file, under which this browser keeps its position. */
  constructor(source) {
    this.source = source;
    this.#storageKey = `parlour.workshop.${source}`;
    try {
      Object.assign(this, JSON.parse(localStorage.getItem(this.#storageKey) ?? "{}"));
    } catch {
      // With no storage, the page starts with a new game.
    }
  }

  /** The entry that is shown, or is about to be. */
  get cursor() {
    return Math.min(this.at ?? Infinity, this.position?.last ?? Infinity, this.script.steps.length);
  }

  get nextDice() {
    return this.dice ?? this.position?.dice ?? [];
  }

  /** Shows the game, and shows it again whenever one of its files is saved. */
  async watch() {
    for (; ; await sleep(POLL_MS)) {
      /** @type {Workshop.Stamps | null} */
      const stamps = await send("/workshop/stamps")
        .then((response) => response.json())
        .catch(() => null);
      if (stamps && stamps.source !== this.source) return location.reload();
      const edited = stamps && JSON.stringify(stamps) !== JSON.stringify(this.stamps);
      if (!edited && this.online === Boolean(stamps)) continue;
      if (edited && this.stamps) this.editedAt = new Date();
      this.online = Boolean(stamps);
      this.stamps = stamps ?? this.stamps;
      if (stamps) this.#refresh();
      clearComplaint();
      this.#changed();
    }
  }

  /** @param {number} seq */
  seek(seq) {
    this.at = seq >= this.script.steps.length ? null : Math.max(seq, 0);
    this.#refresh();
    this.#changed();
  }

  /** Makes a move at the position shown, and drops any later ones. It throws if the rules refuse it. @param {Workshop.Move} move */
  move(move) {
    return this.#inTurn(() => this.#move(move));
  }

  /** Puts another game on the bench. It throws if that game cannot be shown. @param {Workshop.Question} question */
  open(question) {
    return this.#inTurn(async () => {
      const answer = await ask("show", question);
      if (!answer.script || (answer.problem?.kind === "input" && !answer.position)) throw new Error(answer.problem?.message);
      if (this.script.steps.length) this.dropped = { script: this.script, at: this.at };
      // A bot would play on at once from where the author wants to look.
      if (answer.script.steps.length) this.bots = {};
      this.at = question.at ?? null;
      this.dice = null;
      this.#take(answer);
    });
  }

  /** Takes what the moves log under the present rules as right. */
  acceptDifferences() {
    return this.#inTurn(async () => this.#take(await ask("show", { script: withoutEvents(this.script), at: this.at })));
  }

  /** Writes the moves up to the one shown as a test, and gives the file's path. @param {string} name */
  async saveTest(name) {
    const { saved, problem } = await this.#inTurn(() => ask("test", { script: this.script, at: this.cursor, name }));
    if (!saved) throw new Error(problem?.message);
    return saved;
  }

  /** @param {number} seat @param {string} level An empty one gives the seat back to the author. */
  handOver(seat, level) {
    this.bots = { ...this.bots, [seat]: level };
    this.#changed();
    this.#wakeBots();
  }

  /** @param {number[]} dice */
  fixDice(dice) {
    this.dice = dice;
    this.#changed();
  }

  /** @param {Workshop.Move} move */
  async #move(move) {
    const { cursor, dice, script, at } = this;
    const kept = withoutDice({ ...script, steps: script.steps.slice(0, cursor) }, (dice && this.position?.dice.length) ?? 0);
    const answer = await ask("show", { script: { ...kept, steps: [...kept.steps, { ...move, dice: dice ?? [] }] } });
    // A move that crashes the rules is kept, so that the save which mends them makes it again.
    if (answer.problem && (answer.problem.kind !== "code" || !answer.script)) throw new Error(answer.problem.message);
    if (cursor < script.steps.length) this.dropped = { script, at };
    if (this.at === at) this.at = null;
    if (this.dice === dice) this.dice = null;
    this.#take(answer);
  }

  #refresh() {
    if (this.#refreshWaits) return;
    this.#refreshWaits = true;
    this.#inTurn(async () => {
      this.#refreshWaits = false;
      // Until a move is made, there is nothing that an edit could spoil.
      const script = this.script.steps.length ? this.script : withoutEvents(this.script);
      this.#take(await ask("show", { script, at: this.at }));
    }).catch((error) => this.#report(error));
  }

  /** Bots play only at the end of the script, so that stepping back pauses them. */
  #wakeBots() {
    if (this.pending || this.problem || this.at !== null || !this.online) return;
    const seat = this.position?.viewers[0].game.seats.find(({ seat, awaiting }) => awaiting && this.levels.includes(this.bots[seat]))?.seat;
    if (seat === undefined) return;
    this.#inTurn(() =>
      this.#move({ type: "bot", seat, level: this.bots[seat] }).catch((error) => {
        // Otherwise it would fail again and again.
        if (!(error instanceof ApiError && error.status === 0)) this.bots = { ...this.bots, [seat]: "" };
        this.#report(error);
      }),
    );
  }

  /** @param {unknown} error */
  #report(error) {
    if (error instanceof ApiError && error.status === 0) this.online = false;
    else complain(error);
  }

  /** @template Result @param {() => Promise<Result>} job */
  #inTurn(job) {
    this.pending += 1;
    this.changes.set(null);
    const done = this.#queue.then(job).finally(() => {
      this.pending -= 1;
      this.#changed();
      this.#wakeBots();
    });
    this.#queue = done.catch(() => {});
    return done;
  }

  /** @param {Workshop.Answer} answer */
  #take({ rules, bots, script, position, differs, problem }) {
    if (rules) Object.assign(this, { rules, levels: bots });
    this.script = script ?? this.script;
    this.position = position ?? this.position;
    this.stale = !position;
    this.differs = differs;
    this.problem = problem;
  }

  #changed() {
    const { script, at, dropped, bots, dice } = this;
    const text = JSON.stringify({ script, at, dropped, bots, dice });
    try {
      // A tab that is only looking must not write over the one that is playing.
      if (text !== this.#lastStored) localStorage.setItem(this.#storageKey, text);
      this.#lastStored = text;
      this.stored = true;
    } catch {
      this.stored = false;
    }
    this.changes.set(null);
  }
}
