// All that a board may import. Boards in other packages rely on it, so do not remove or rename an export.
// From a board, "../../../static/client/kit.js" finds this file both on disk and as a URL.

export { die } from "./lib/die.js";
export { h } from "./lib/dom.js";
export { button } from "./lib/ui.js";
export { capital, does, listed, ordinal, plural, signed, spaced, whom, whose } from "./lib/words.js";
