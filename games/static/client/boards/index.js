// A board draws one kind of game. docs/browser.md lists what each provides.

import cucumbers from "./cucumbers.js";
import plain from "./plain.js";
import pig from "./pig.js";
import yahtzee from "./yahtzee.js";

const BOARDS = { pig, yahtzee, cucumbers };

export const boardFor = (kind) => ({ ...plain, ...BOARDS[kind] });
