// Sitting down at somebody else's table.

import { get, session } from "../lib/api.js";
import { t } from "../lib/language.js";
import { accept, enter } from "../lib/tables.js";
import { seatNames, seenBy } from "../lib/words.js";

/** @param {Api.Invite} invite */
export const freeSeats = (invite) => invite.seats.filter(({ status }) => status === "open");

/** Cut short if it is long. @param {Api.Invite} invite */
export const hostName = (invite) => seenBy(seatNames(invite.seats), null)[0];

/** The seat of whoever is signed in. @param {Api.Invite} invite */
export const ownSeat = (invite) => invite.seats.find(({ user }) => user && user.id === session.user()?.id);

/** Why a new guest would be refused, if so. @param {Api.Invite} invite @param {number} [side] */
export function whyNoGuest(invite, side) {
  const free = freeSeats(invite);
  if (invite.status !== "pending") return t("This table is no longer open.");
  if (!free.length) return t("There is no free seat at this table.");
  if (side !== undefined && !free.some((seat) => seat.side === side)) return t("That side has no free seat.");
  return invite.ranked_only ? t("This table is for a ranked game. Sign in to take a seat.") : null;
}

/**
 * Takes a seat, and goes to the table or to its game. A visitor becomes a guest only if the table, read afresh, would have one.
 * @param {Api.Invite} invite @param {{ name?: string, side?: number, replace?: boolean }} [how]
 */
export async function takeSeat(invite, { name, side, replace } = {}) {
  const refusal = !session.user() && whyNoGuest(await get(`/invites/${invite.id}`), side);
  if (refusal) throw new Error(refusal);
  return enter(await accept(invite, name, side), { replace });
}
