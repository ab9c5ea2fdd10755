// What a game's page says in place of a board, when the game's rules cannot be used.

import { t } from "../lib/language.js";
import { ordinal, seatNames, seenBy } from "../lib/words.js";
import { h } from "../ui/h.js";

/** @param {Api.Game} game */
function reasonFor({ kind, status, unavailable_reason: reason }) {
  if (reason === "set_aside") return t("This game's rules got stuck, so it is set aside for a few minutes, with no clock running. Try again then.");
  if (status === "finished") {
    return reason === "rules_changed"
      ? t("The rules have changed since this game was played, so only its result is shown.")
      : t("The rules of {kind} are not installed now, so only this game's result is shown.", { kind });
  }
  return reason === "rules_changed"
    ? t("The rules have changed since this game began. It waits, with no clock running.")
    : t("The rules of {kind} are not installed now. This game waits, with no clock running.", { kind });
}

export class Unavailable extends Error {
  /** @param {Api.Game} game */
  constructor(game) {
    super(reasonFor(game));
    this.game = game;
  }
}

/** @param {{ game: Api.Game }} props */
export function StoredResult({ game }) {
  const names = seenBy(seatNames(game.seats), null);
  const ranked = game.seats.flatMap(({ seat, rank, score }) => (rank ? [{ seat, rank, score }] : [])).sort((a, b) => a.rank - b.rank);
  if (!ranked.length) return h("p", null, t("No result"));
  const rows = ranked.map(({ seat, rank, score }) =>
    h("tr", { key: seat }, h("td", null, ordinal(rank)), h("th", { scope: "row" }, names[seat]), h("td", null, score)),
  );
  return h("table", null, h("tbody", null, rows));
}
