// The lists of tournaments, and the way to organise one.

import { get, session } from "../lib/api.js";
import { t, tc } from "../lib/language.js";
import { signInPath } from "../lib/navigation.js";
import { newTournament } from "../tournament/create.js";
import { TournamentRow } from "../tournament/row.js";
import { Button, Panel } from "../ui/controls.js";
import { h } from "../ui/h.js";
import { useTitle } from "../ui/hooks.js";
import { usePagedList } from "../ui/paged.js";

export const load = async () => ({ kinds: (await get("/rules")).results.reverse() });

/** @param {{ title: string, box: string, empty: string, kinds: Api.Rules[] }} props */
function Box({ title, box, empty, kinds }) {
  /** @param {Api.Tournament} tournament */
  const row = (tournament) => h(TournamentRow, { key: tournament.id, tournament, kinds });
  const list = usePagedList(`/tournaments?box=${box}&limit=10`, { key: ({ id }) => id, draw: (rows) => h("ul.rows", null, rows.map(row)), empty });
  return h(Panel, { title }, list);
}

/** @param {{ kinds: Api.Rules[] }} props */
export default function TournamentsPage({ kinds }) {
  const viewer = session.user();
  useTitle(t("Tournaments"));
  const organise =
    viewer && !viewer.guest
      ? h(Button, { look: ".primary", action: () => newTournament(kinds) }, t("New tournament"))
      : h("a", { href: signInPath() }, t("Sign up or in to organise one"));
  return h(
    "div.narrow.stack",
    null,
    h("div.row", null, h("h1", null, t("Tournaments")), h("span.grow"), organise),
    // Each list arrives by itself, and moves those under it.
    h(
      "div.stack.steady",
      null,
      viewer && h(Box, { kinds, box: "mine", title: tc("tournaments", "Yours"), empty: t("Those that you organise or join will appear here.") }),
      h(Box, { kinds, box: "open", title: t("Open to join"), empty: t("No public tournament is taking players.") }),
      h(Box, { kinds, box: "running", title: t("In progress"), empty: t("No public tournament is in progress.") }),
      h(Box, { kinds, box: "finished", title: t("Finished"), empty: t("No public tournament has finished yet.") }),
    ),
  );
}
