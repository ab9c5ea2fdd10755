// The dialogs for adding a friend, and for starting a game with one.

import { t } from "../lib/language.js";
import { toast } from "../lib/messages.js";
import { openTable } from "../lib/tables.js";
import { sentences, shownName } from "../lib/words.js";
import { NamesField, usernamesIn } from "../tables/names-field.js";
import { openNewTable } from "../tables/new-table.js";
import { Button } from "../ui/controls.js";
import { openDialog } from "../ui/dialogs.js";
import { Form } from "../ui/forms.js";
import { h } from "../ui/h.js";
import { addFriend } from "./requests.js";

/** @param {import("./panel.js").Friend} friend */
function outcome({ user, status }) {
  const name = shownName(user);
  return status === "friend" ? t("You and {name} are friends.", { name }) : t("You have asked {name} to be your friend.", { name });
}

export function openAddFriend() {
  openDialog(t("Add a friend"), (close) => {
    /** @param {Fields} fields */
    async function submit({ username: typed }) {
      const outcomes = [];
      for (const username of usernamesIn(typed)) outcomes.push(outcome(await addFriend(username)));
      if (!outcomes.length) throw new Error(t("Type a name first."));
      close();
      toast(sentences(...outcomes));
    }
    return h(
      Form,
      { submit },
      h(NamesField, { label: t("Username"), name: "username" }),
      h("div.row", null, h(Button, { action: close }, t("Cancel")), h("button.primary", null, t("Send request"))),
    );
  });
}

/** @param {Api.User} user @param {import("./panel.js").Offered} offered */
export function openPlayWith(user, offered) {
  openDialog(t("Play with {name}", { name: shownName(user) }), (close) => {
    /** @param {(typeof offered)[number]} game */
    function row({ rules, board }) {
      // Bots fill a game that needs more than two.
      const bots = Array(Math.max(0, rules.min_seats - 2)).fill("easy");
      const invite = () => openTable({ kind: rules.kind, options: board.firstChoice, to: [user.username], bots });
      function setUp() {
        close();
        openNewTable(rules, board, [user.username]);
      }
      return h(
        "li",
        { key: rules.kind },
        h(Button, { look: ".primary", action: invite }, rules.name),
        h(Button, { look: ".small", label: t("Options for {game}", { game: rules.name }), action: setUp }, t("Options…")),
      );
    }
    return [
      h("p.quiet", null, t("Pick a game to send an invite, with the usual rules and three days for a move.")),
      h("ul.friend-games", null, offered.filter(({ rules }) => rules.max_seats > 1).map(row)),
      h("div.row", null, h(Button, { action: close }, t("Cancel"))),
    ];
  });
}
