import { get, session } from "../lib/api.js";
import { h, show } from "../lib/dom.js";
import { pagedList } from "../lib/paged.js";
import { button, panel, setTitle } from "../lib/ui.js";
import { newTournament } from "../tournament/create.js";
import { tournamentRow } from "../tournament/row.js";

/** @param {HTMLElement} main */
export default async function tournamentsPage(main) {
  const kinds = (await get("/rules")).results.reverse();
  const me = session.user();
  /** @param {string} title @param {string} box @param {string} empty */
  const list = (title, box, empty) =>
    panel(
      title,
      pagedList(`/tournaments?box=${box}&limit=10`, {
        key: (/** @type {Api.Tournament} */ row) => row.id,
        draw: (rows) =>
          h(
            "ul.rows",
            null,
            rows.map((row) => tournamentRow(row, kinds)),
          ),
        empty,
      }),
    );
  setTitle("Tournaments");
  show(
    main,
    h(
      "div.narrow.stack",
      null,
      h(
        "div.row",
        null,
        h("h1", null, "Tournaments"),
        h("span.grow"),
        me && !me.guest
          ? button(".primary", () => newTournament(kinds), null, "New tournament")
          : h("a", { href: "/account?next=/tournaments" }, "Sign up or in to organise one"),
      ),
      me && list("Yours", "mine", "Those that you organise or join will appear here."),
      list("Open to join", "open", "No public tournament is taking players."),
      list("In progress", "running", "No public tournament is in progress."),
      list("Finished", "finished", "No public tournament has finished yet."),
    ),
  );
}
