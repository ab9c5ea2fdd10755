// TRANSITIONAL
export * from "../board/dom.js";
