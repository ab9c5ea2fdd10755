/** A sentence on whether a table's game will be ranked. @param {Api.Ranking} ranking @param {boolean} guestsMaySit */
export function rankingOf({ ranked, unranked_detail }, guestsMaySit) {
  if (!ranked) return `Unranked. ${unranked_detail}`;
  return guestsMaySit ? "Ranked, unless a guest sits down." : "Ranked.";
}
