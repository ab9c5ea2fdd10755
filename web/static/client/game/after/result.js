// How a game ended, and what it did to the ratings.

import { session } from "../../lib/api.js";
import { t } from "../../lib/language.js";
import { isYou, nameOf, ordinal, playerPath, sentences, signed } from "../../lib/words.js";
import { Panel } from "../../ui/controls.js";
import { h } from "../../ui/h.js";
import { placings, tellPlacing } from "./placings.js";
import { Rematch } from "./rematch.js";

/** @import { Story } from "../story.js" */
/** @typedef {{ game: Api.Game, story: Story, ratings: Api.RatingChange[] }} Ended */

/** More placings than this do not fit above the board, so there it is the winner's and your own. */
const PLACINGS_ABOVE = 2;

/** @param {Api.RatingChange[]} ratings @param {number | undefined} seat */
function ratingOf(ratings, seat) {
  const change = ratings.find((item) => item.seat === seat);
  return change && { rating: change.after, change: signed(change.after - change.before) };
}

/** @param {Ended} ended */
function noShows({ game, story, ratings }) {
  if (game.unranked_reason === "no_show") return t("Unranked, because a player never opened the game.");
  // Where the others were rated, only a no-show has no change of rating.
  const spared = ratings.length ? story.names.filter((_, seat) => !ratingOf(ratings, seat)) : [];
  const tell = (/** @type {string} */ name) =>
    isYou(name)
      ? t("You never opened the game, so it does not count for your rating.")
      : t("{name} never opened the game, so it does not count for their rating.", { name });
  return sentences(...spared.map(tell));
}

/** How the game ended and what it did to your rating, short enough to stand above the board. @param {Ended} ended */
export function outcomeOf(ended) {
  const { game, story, ratings } = ended;
  const scored = placings(game).filter(({ score }) => score !== null);
  const shown = scored.filter(({ seats }, index) => scored.length <= PLACINGS_ABOVE || index === 0 || seats.some(({ seat }) => seat === story.viewer));
  const scores = shown.map((placing) => tellPlacing(placing, story.names, story.board)).join(" · ");
  const rating = ratingOf(ratings, game.you?.seat);
  return sentences(
    story.departures.at(-1) ?? (scores && t("{scores}.", { scores })),
    rating && t("Your rating: {rating} ({change}).", rating),
    noShows(ended),
    game.unranked_reason === "repeated" && sentences(t("Unranked."), game.unranked_detail),
  );
}

/** @param {Ended} props */
export function Result(props) {
  const { game, story, ratings } = props;
  /** @param {Api.Seat} seat */
  function player({ seat, user }) {
    const [name, rating] = [nameOf(story.names[seat]), ratingOf(ratings, seat)];
    if (!rating || !user) return h("div", { key: seat }, h("bdi", null, name));
    return h("div", { key: seat }, h("a", { href: playerPath(user) }, h("bdi", null, name)), " ", h("small", null, t("rating {rating} ({change})", rating)));
  }
  const rows = placings(game).map(({ rank, score, seats }) =>
    h(
      "li",
      { key: seats[0].seat },
      h("span.rank", null, ordinal(rank)),
      h("div.grow", null, seats.map(player)),
      h("b", null, score !== null && story.board.points(score)),
    ),
  );
  const remarks = [...story.departures, noShows(props)].filter(Boolean).map((text) => h("p.quiet", { key: text }, text));
  const me = game.you && !game.tournament && !game.seats.some(({ user }) => user?.deleted) && session.user();
  return h(Panel, { title: t("Result") }, remarks, h("ol.rows.result", null, rows), me && h(Rematch, { game, me }));
}
