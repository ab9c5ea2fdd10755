// What a finished game adds to its page: the result, the replay, the analysis and the dice check.

import { get, persist } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { present } from "../lib/present.js";
import { noteFor } from "../lib/tables.js";
import { button, download, panel } from "../lib/ui.js";
import { ordinal, playerPath, signed } from "../lib/words.js";
import { drawAnalysis } from "./analysis.js";
import { Rematch } from "./rematch.js";
import { verify } from "./verify.js";

/** @import { Story } from "./story.js" */

const MARKS = { passed: "✓", failed: "✗", unknown: "?" };

export class After {
  /** The moment that the replay is at, or null at the end. @type {number | null} */
  position = null;
  /** @type {Record<number, Api.RatingPoint | undefined>} */
  #ratings = {};
  /** @type {Api.Analysis | { message: string }} */
  #analysis = { message: "Working it out…" };
  /** @type {Finding[]} */
  #findings = [];
  /** @type {string | null} */
  #remark = null;

  /** @param {Api.Game} game @param {Story} story @param {() => void} redraw */
  constructor(game, story, redraw) {
    this.game = game;
    this.story = story;
    this.redraw = redraw;
    this.rematch = new Rematch(game, redraw);
    if (game.ranked) for (const seat of game.seats) this.#loadRating(seat);
    persist(() => get(`/games/${game.id}/analysis`))
      .then((analysis) => (this.#analysis = analysis))
      .catch((error) => (this.#analysis = error))
      .then(redraw);
  }

  /** @param {Api.Seat} seat */
  async #loadRating({ seat, user }) {
    // A player who has since left the server has no stats, and so no change and no link.
    const stats = await get(`/users/${encodeURIComponent(present(user).username)}/stats`).catch(() => null);
    this.#ratings[seat] = stats?.kinds[this.game.kind].history.find((point) => point.game === this.game.id);
    this.redraw();
  }

  /** @param {number} position @param {string | null} remark */
  #seek(position, remark = null) {
    this.position = position;
    this.#remark = remark;
    this.redraw();
  }

  /** The mistake that the board is showing, if any. */
  get remark() {
    return this.#remark;
  }

  result() {
    const { game, story } = this;
    /** @param {Api.Seat} seat */
    const line = ({ seat, user, rank, score }) => {
      const rating = this.#ratings[seat];
      return h(
        "li",
        null,
        h("span.rank", null, ordinal(present(rank))),
        h(rating ? "a.name.grow" : "span.name.grow", { href: rating && playerPath(present(user)) }, story.names[seat]),
        rating && h("span.quiet", null, `rating ${rating.rating} (${signed(rating.change)})`),
        h("b", null, score),
      );
    };
    const placed = game.seats.filter((seat) => seat.rank).sort((a, b) => present(a.rank) - present(b.rank));
    const departures = story.departures.map((text) => h("p.quiet", null, text));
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
    return panel(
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
  }

  analysis() {
    /** @param {number} index @param {string} remark */
    const jumpTo = (index, remark) => {
      this.#seek(index, remark);
      scrollTo({ top: 0 });
    };
    const found = this.#analysis;
    return panel("Luck and skill", "seats" in found ? drawAnalysis(found, this.story, jumpTo) : h("p.quiet", null, found.message));
  }

  fairness() {
    const check = async () => {
      this.#findings = await verify(this.game, this.story, noteFor(this.game));
      this.redraw();
    };
    /** @param {Finding} finding */
    const line = ([verdict, text]) => h(`li.${verdict}`, null, h("b", { role: "img", "aria-label": verdict }, MARKS[verdict]), text);
    return panel(
      "Fair dice",
      h(
        "div.row",
        null,
        button("", check, null, "Verify the dice"),
        button("", () => this.#download(), null, "Download the record"),
      ),
      h("ul.findings", { "aria-live": "polite" }, this.#findings.map(line)),
    );
  }

  async #download() {
    const record = await get(`/games/${this.game.id}/record`);
    download(`${record.kind}-${record.id}.json`, record);
  }
}
