// A table's clock and stakes, in words.

import { t } from "../lib/language.js";
import { duration, sentences } from "../lib/words.js";

/** A few words on an invite's clock and on whether it is ranked, for a list. @param {Api.Invite} invite */
export function briefTerms({ turn_seconds, ranked, ranked_only }) {
  const clock = turn_seconds ? t("{time} a move", { time: duration(turn_seconds) }) : t("No clock");
  return `${clock} · ${ranked_only ? t("Ranked only") : ranked ? t("Ranked") : t("Unranked")}`;
}

/** @param {Api.Invite} invite */
export const clockSentence = ({ turn_seconds }) =>
  turn_seconds ? t("The clock allows {time} a move.", { time: duration(turn_seconds) }) : t("There is no clock.");

/** Whether a table's game will be ranked, or else why not. @param {Api.Ranking} ranking @param {boolean} guestsMaySit */
export function rankingSentence({ ranked, unranked_detail }, guestsMaySit) {
  if (!ranked) return sentences(t("Unranked."), unranked_detail);
  return guestsMaySit ? t("Ranked, unless a guest sits down.") : t("Ranked.");
}
