// The games that this server has.

import { get } from "../lib/api.js";

/** In the order in which pages show them. */
export const loadKinds = async () => (await get("/rules")).results.reverse();

/** A game that is no longer installed has only its kind for a name. @param {{ kind: string }} item @param {Api.Rules[]} kinds */
export const kindName = ({ kind }, kinds) => kinds.find((rules) => rules.kind === kind)?.name ?? kind;
