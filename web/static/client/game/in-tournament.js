// What a tournament adds to its game's page: its name, the way back, and the way on to the next game.

import { activeGames } from "../alerts/waiting.js";
import { get } from "../lib/api.js";
import { t } from "../lib/language.js";
import { announce } from "../lib/messages.js";
import { go } from "../lib/navigation.js";
import { noteOf } from "../lib/notes.js";
import { hasMatches } from "../tournament/words.js";
import { Button } from "../ui/controls.js";
import { h } from "../ui/h.js";
import { useLoad } from "../ui/hooks.js";
import { useEffect } from "../vendor/hooks.js";
import { isShort } from "./clock.js";

/** Long enough to read the result. The next game's clock is already running. */
const RESULT_MS = 4000;

/** @param {{ id: string }} props */
export function TournamentLink({ id }) {
  const { data } = useLoad(() => get(`/tournaments/${id}`));
  return h("a", { href: `/tournaments/${id}` }, data?.name ?? t("Tournament"));
}

/** For a game that is over. On a short clock, it also takes the player to a next game that they have not opened. @param {{ game: Api.Game }} props */
export function NextRound({ game }) {
  const next = activeGames().find(({ id, tournament }) => tournament === game.tournament && id !== game.id);
  const { data: tournament } = useLoad(() => get(`/tournaments/${game.tournament}`));
  const path = next ? `/games/${next.id}` : `/tournaments/${game.tournament}`;
  const due = () => Boolean(next && isShort(next) && !noteOf(next.id) && !document.hidden);
  useEffect(() => {
    if (!due()) return;
    announce(t("Your next game has started. Taking you to it."));
    const timer = setTimeout(() => due() && go(path), RESULT_MS);
    return () => clearTimeout(timer);
  }, [path, due()]);
  const onward = tournament && hasMatches(tournament) ? t("Next game") : t("Next round");
  return h(Button, { look: ".small.primary.next", action: () => go(path) }, next ? onward : t("Standings"));
}
