import { get, persist } from "../lib/api.js";
import { t } from "../lib/language.js";
import { present } from "../lib/present.js";
import { sentences } from "../lib/words.js";
import { useState } from "../vendor/hooks.js";

/** @import { Live } from "./live.js" */

/** The expert's advice for the player's next move, once they have asked. @param {Live} live @param {object} scratch */
export function useHint(live, scratch) {
  const [hint, setHint] = useState({ moves: -1, text: "" });

  async function ask() {
    const { seat, moves } = present(live.game.you);
    const { board, moments } = live.story;
    const wanted = () => live.game.you?.moves === moves && live.game.status === "active";
    /** @param {{ code?: string, message: string }} error */
    const waiting = (error) => setHint({ moves, text: error.code === "solving" ? t("The expert is still working this game out…") : error.message });
    const answer = await persist(async () => wanted() && get(`/games/${live.id}/hint`), waiting);
    if (!answer || !wanted()) return;
    const { action, value } = answer;
    board.suggest(action, scratch);
    const advice = t("{action}.", { action: board.describe(action, moments.at(-1)?.state, seat) });
    setHint({ moves, text: sentences(advice, value !== null && board.outlook(value)) });
  }

  return { ask, text: hint.moves === live.game.you?.moves && hint.text };
}
