// Finds a game's board. The page lists the kinds that have one, so that no request is made for the others.

import plain from "./plain.js";

/** A board that fails to load leaves its game playable on the plain one. @param {string} kind @returns {Promise<Board>} */
export async function loadBoard(kind) {
  if (!document.querySelector("main")?.dataset.boards?.split(" ").includes(kind)) return plain;
  try {
    return { ...plain, ...(await import(`../../games/${kind}/board.js`)).default };
  } catch (error) {
    console.warn(`The board for ${kind} did not load.`, error);
    return plain;
  }
}
