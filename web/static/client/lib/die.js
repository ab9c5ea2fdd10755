// TRANSITIONAL
export * from "../board/die.js";
