// The games that this server has.

import { ApiError, get } from "../lib/api.js";

/** In the order in which pages show them. */
export const loadKinds = async () => (await get("/rules")).results.reverse();

/**
 * The rules that a game, a table or a tournament is played by, if they are installed.
 * @param {{ kind: string, rules_version: number }} item @param {Api.Rules[]} kinds @returns {Promise<Api.Rules | undefined>}
 */
export async function rulesOf({ kind, rules_version }, kinds) {
  const newest = kinds.find((rules) => rules.kind === kind);
  if (!newest || newest.rules_version === rules_version) return newest;
  return get(`/rules/${kind}/${rules_version}`).catch((error) => {
    if (error instanceof ApiError && error.status === 404) return undefined;
    throw error;
  });
}

/** A game that is no longer installed has only its kind for a name. @param {{ kind: string }} item @param {Api.Rules[]} kinds */
export const kindName = ({ kind }, kinds) => kinds.find((rules) => rules.kind === kind)?.name ?? kind;
