import { t } from "../lib/language.js";
import { toast } from "../lib/messages.js";
import { shownName } from "../lib/words.js";
import { unblock } from "../ui/conduct.js";
import { Button, Panel } from "../ui/controls.js";
import { h } from "../ui/h.js";
import { useState } from "../vendor/hooks.js";

/** @param {{ first: Api.User[] }} props */
export function Blocks({ first }) {
  const [blocked, setBlocked] = useState(first);
  /** @param {Api.User} user */
  function row(user) {
    const name = shownName(user, user.username);
    async function lift() {
      await unblock(user);
      setBlocked((users) => users.filter(({ id }) => id !== user.id));
      toast(t("{name} is no longer blocked.", { name }));
    }
    return h("li", { key: user.id }, h("span.name", null, name), h(Button, { look: ".small", action: lift }, t("Unblock")));
  }
  return blocked.length > 0 && h(Panel, { title: t("Blocked players") }, h("ul.rows.steady", null, blocked.map(row)));
}
