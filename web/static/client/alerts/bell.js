import { h } from "../ui/h.js";

// TRANSITIONAL
export const Bell = () =>
  h(
    "button.icon",
    { id: "bell", type: "button", hidden: true },
    h("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: "M4 17h16l-2-3v-4a6 6 0 0 0-12 0v4zM10 21h4" })),
    h("b"),
  );
