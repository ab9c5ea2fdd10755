import { t } from "../lib/language.js";
import { waitingCount } from "../lib/messages.js";
import { Button } from "../ui/controls.js";
import { h } from "../ui/h.js";
import { useStore } from "../ui/hooks.js";

const openList = async () => (await import("./list.js")).openList();

/** The header's count of what waits, which opens the list of it. */
export function Bell() {
  const count = useStore(waitingCount);
  return h(
    Button,
    { look: ".icon.bell", label: t("Waiting for you: {count}", { count }), action: openList },
    h("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: "M4 17h16l-2-3v-4a6 6 0 0 0-12 0v4zM10 21h4" })),
    count > 0 && h("b", null, count),
  );
}
