// All that a board may import. Boards in other packages rely on it, so do not remove or rename an export.
// From a board, "../../../static/client/kit.js" finds this file both on disk and as a URL.

export { button } from "./board/button.js";
export { die } from "./board/die.js";
export { h } from "./board/dom.js";
export { capital, does, listed, ordinal, plural, spaced, whom, whose } from "./board/english.js";
export { translator } from "./board/translator.js";
export { isYou, sentences, signed } from "./lib/words.js";
