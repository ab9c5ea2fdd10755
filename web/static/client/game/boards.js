// Loads a game's own board and styles, if its rules name any.

import plain from "./plain.js";

/** @param {string} href */
function loadStyles(href) {
  const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href });
  return new Promise((done) => document.head.append(Object.assign(link, { onload: done, onerror: done })));
}

/** A board that fails to load leaves its game playable on the plain one. @param {Api.Rules} rules @returns {Promise<Board>} */
export async function loadBoard({ kind, board, styles }) {
  try {
    const [own] = await Promise.all([board && import(board), styles && loadStyles(styles)]);
    return own ? { ...plain, ...own.default } : plain;
  } catch (error) {
    console.warn(`The board for ${kind} did not load.`, error);
    return plain;
  }
}
