// What a finished game adds to its page: the result, the replay, the analysis and the check of the draws.

import { get, persist } from "../lib/api.js";
import { find, h } from "../lib/dom.js";
import { ordinal, playerPath, signed } from "../lib/old-words.js";
import { present } from "../lib/present.js";
import { noteFor } from "../lib/tables.js";
import { button, download, panel } from "../lib/ui.js";
import { drawAnalysis, linkTo, tellMistake } from "./analysis.js";
import { Rematch } from "./rematch.js";
import { drawFindings, sealPanel } from "./seal.js";
import { verify } from "./verify.js";

/** @import { Story } from "./story.js" */

export class After {
  /** The moment that the replay is at, or null at the end. @type {number | null} */
  position = null;
  /** @type {Api.RatingChange[]} */
  #ratings = [];
  /** @type {Api.Analysis | { message: string }} */
  #analysis = { message: "Working it out…" };
  /** @type {Finding[]} */
  #findings = [];
  /** The mistake that the replay is at. @type {{ seat: number, decision: Api.Decision } | null} */
  #mistake = null;

  /** @param {Api.Game} game @param {Story} story @param {() => void} redraw */
  constructor(game, story, redraw) {
    this.game = game;
    this.story = story;
    this.redraw = redraw;
    this.rematch = new Rematch(game, redraw);
    if (game.ranked) this.#loadRatings();
    persist(() => get(`/games/${game.id}/analysis`))
      .then((analysis) => (this.#analysis = analysis))
      .catch((error) => (this.#analysis = error))
      .then(() => {
        redraw();
        this.#follow(location.hash);
      });
    addEventListener("hashchange", () => this.#follow(location.hash));
  }

  async #loadRatings() {
    // The result is worth showing without them.
    this.#ratings = (await persist(() => get(`/games/${this.game.id}/ratings`)).catch(() => null))?.results ?? [];
    this.redraw();
  }

  /** @param {number | undefined} seat */
  #rating(seat) {
    const change = this.#ratings.find((item) => item.seat === seat);
    return change && `${change.after} (${signed(change.after - change.before)})`;
  }

  /** How the game ended and what it did to your rating, short enough to stand above the board. */
  get outcome() {
    const { game, story } = this;
    const scores = game.seats.filter((seat) => seat.rank && seat.score !== null).sort((a, b) => present(a.rank) - present(b.rank));
    const how = story.departures.at(-1) ?? (scores.length > 0 && `Final score: ${scores.map((seat) => seat.score).join(" – ")}.`);
    const rating = this.#rating(game.you?.seat);
    return [how, rating && `Your rating: ${rating}.`, this.#noShow, this.#repeated].filter(Boolean).join(" ");
  }

  get #repeated() {
    return this.game.unranked_reason === "repeated" && `Unranked. ${this.game.unranked_detail}`;
  }

  get #noShow() {
    const { game, story } = this;
    if (game.unranked_reason === "no_show") return "Unranked, because a player never opened the game.";
    // Where the others were rated, only a no-show has no change of rating.
    const spared = this.#ratings.length ? game.seats.filter(({ seat }) => !this.#rating(seat)) : [];
    return spared
      .map(({ seat }) => `${story.names[seat]} never opened the game, so it does not count for ${seat === game.you?.seat ? "your" : "their"} rating.`)
      .join(" ");
  }

  /** @param {number} position @param {{ seat: number, decision: Api.Decision } | null} mistake */
  #seek(position, mistake = null) {
    this.position = position;
    this.#mistake = mistake;
    this.redraw();
  }

  /** Puts the replay just before the mistake that the link names, if it names one. @param {string} link */
  #follow(link) {
    for (const { seat, decisions } of "seats" in this.#analysis ? this.#analysis.seats : []) {
      const decision = decisions.find((item) => item.loss > 0 && linkTo(item) === link);
      if (decision) this.#jump(this.story.before(decision.seq), { seat, decision });
    }
  }

  /** @param {number} position @param {{ seat: number, decision: Api.Decision } | null} mistake */
  #jump(position, mistake = null) {
    this.#seek(position, mistake);
    find("#status").focus({ preventScroll: true });
    scrollTo({ top: 0 });
  }

  /** The mistake that the board is showing, in words. */
  get remark() {
    const at = this.#mistake;
    return at && `${this.story.names[at.seat]} chose: ${tellMistake(at.decision, at.seat, this.story)}`;
  }

  /** The move that the board should mark. */
  get better() {
    return this.#mistake ? { seat: this.#mistake.seat, action: this.#mistake.decision.best } : undefined;
  }

  result() {
    const { game, story } = this;
    /** @param {Api.Seat} seat */
    const line = ({ seat, user, rank, score }) => {
      const rating = this.#rating(seat);
      return h(
        "li",
        null,
        h("span.rank", null, ordinal(present(rank))),
        h(rating ? "a.name.grow" : "span.name.grow", { href: rating && playerPath(present(user)) }, story.names[seat]),
        rating && h("span.quiet", null, `rating ${rating}`),
        h("b", null, score),
      );
    };
    const placed = game.seats.filter((seat) => seat.rank).sort((a, b) => present(a.rank) - present(b.rank));
    const departures = [...story.departures, this.#noShow].filter(Boolean).map((text) => h("p.quiet", null, text));
    return panel("Result", departures, h("ol.rows", null, placed.map(line)), this.rematch.draw());
  }

  replay() {
    const last = this.story.moments.length - 1;
    const at = this.position ?? last;
    /** @param {string} label @param {string} text @param {number} to */
    const step = (label, text, to) =>
      h("button", { "aria-label": label, "aria-disabled": to < 0 || to > last, onclick: () => to >= 0 && to <= last && this.#seek(to) }, text);
    const { text } = this.story.moments[at];
    /** @param {{ target: HTMLInputElement }} event */
    const oninput = (event) => this.#seek(Number(event.target.value));
    const controls = panel(
      "Replay",
      h(
        "div.row.replay",
        null,
        step("Step back", "‹", at - 1),
        h("input.grow", { type: "range", max: last, value: at, "aria-label": "Moment", "aria-valuetext": text, oninput }),
        step("Step forward", "›", at + 1),
      ),
      h("p", { "aria-live": "polite" }, text),
    );
    const { board, moments, names } = this.story;
    return [controls, board.review(moments, this.game, names, (index) => this.#jump(index))];
  }

  analysis() {
    const found = this.#analysis;
    return panel("Luck and skill", "seats" in found ? drawAnalysis(found, this.story, (link) => this.#follow(link)) : h("p.quiet", null, found.message));
  }

  fairness() {
    const check = async () => {
      this.#findings = await verify(this.game, this.story, noteFor(this.game));
      this.redraw();
    };
    return sealPanel(
      this.game,
      this.story.board,
      h(
        "div.row",
        null,
        button("", check, null, `Verify the ${this.story.board.drawn}`),
        button("", () => this.#download(), null, "Download the record"),
      ),
      drawFindings(this.#findings),
    );
  }

  async #download() {
    const record = await get(`/games/${this.game.id}/record`);
    download(`${record.kind}-${record.id}.json`, record);
  }
}
