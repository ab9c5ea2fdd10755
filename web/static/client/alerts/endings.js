// Games and tables that ended while the player was elsewhere, and their tournaments' news.
// The server keeps no such list, so the browser notes what is open, and sees what has gone. All tabs share the notes.

import { get, persist, session } from "../lib/api.js";
import { recall, remember } from "../lib/storage.js";

/**
 * A note only moves on from "open", and a "seen" one is kept for a while, so that a tab with old lists cannot bring it back.
 * @typedef {object} Note
 * @property {string} id
 * @property {"open" | "over" | "declined" | "cancelled" | "expired" | "news" | "seen"} state
 * @property {number} at When it got that state.
 * @property {boolean} [isTable]
 * @property {Api.Notice} [news] A tournament's latest notice. The server repeats it for a week, so its note is kept as long.
 * @property {string} [kind]
 * @property {string | null} [reason] Its `end_reason`.
 * @property {Api.Occupant[]} [players] For a table that was declined, only whoever declined.
 * @property {string | null} [tournament]
 */
/** @typedef {{ user: string, notes: Note[] }} Ledger */

const MAX_ENDINGS = 20;
const DAY_MS = 86_400_000;
const ENDINGS_KEPT_MS = 7 * DAY_MS;

function notes() {
  const ledger = recall("endings");
  return ledger && ledger.user === session.user()?.id ? ledger.notes : [];
}

/** The unseen endings, oldest first. */
export const endings = () =>
  notes()
    .filter(({ state, at }) => state !== "open" && state !== "seen" && at > Date.now() - ENDINGS_KEPT_MS)
    .slice(-MAX_ENDINGS);

/** @param {Note} ending */
export const endingKey = ({ id, news }) => `${id} ${news?.at ?? "ended"}`;

/** @param {string} id */
const noteOf = (id) => notes().find((note) => note.id === id);
/** @param {string} id */
const stateOf = (id) => noteOf(id)?.state;

/** @param {Note[]} all */
const save = (all) => remember("endings", { user: session.user()?.id ?? "", notes: all });
/** @param {string} id */
const forget = (id) => save(notes().filter((note) => note.id !== id));

/** @param {Omit<Note, "at">} note */
function write(note) {
  const unseen = endings().map(({ id }) => id);
  /** @param {Note} old */
  const mayComeBack = ({ state, at, news }) => (news ? at > Date.now() - ENDINGS_KEPT_MS : state === "seen" && at > Date.now() - DAY_MS);
  const kept = notes().filter((old) => old.id !== note.id && (old.state === "open" || unseen.includes(old.id) || mayComeBack(old)));
  save([...kept, { ...note, at: Date.now() }]);
}

/** @param {Api.Occupant[]} seats */
const occupants = (seats) => seats.map(({ seat, side, user, bot }) => ({ seat, side, user, bot }));

/** @param {Api.Game} game */
export const noteGame = ({ id, kind, seats, tournament }) => stateOf(id) || write({ id, state: "open", kind, players: occupants(seats), tournament });
/** @param {Api.Invite} table */
export const noteTable = ({ id }) => stateOf(id) || write({ id, state: "open", isTable: true });
/** It replaces older news of the same tournament, or for a void, of the same game. @param {Api.Notice} news */
export function noteNews(news) {
  const id = news.game ?? news.tournament ?? "";
  const known = Date.parse(noteOf(id)?.news?.at ?? "") >= Date.parse(news.at ?? "");
  if (!known) write({ id, state: "news", news, reason: news.end_reason });
}
/** @param {string} id */
export const markSeen = (id) => stateOf(id) === "seen" || write({ id, state: "seen", news: noteOf(id)?.news });
/** For a table whose end is the player's own doing. `leave` is the call that does it. @param {string} id @param {() => Promise<unknown>} leave */
export async function withoutNews(id, leave) {
  markSeen(id);
  try {
    await leave();
  } finally {
    // Without a note, it is followed afresh if the call failed, or if the player sits down again.
    forget(id);
  }
}

/**
 * Finds out how each table or game has ended that is no longer listed.
 * It never reads a game, since the server would take that as seen, and send no mail or push.
 * @param {"tables" | "games"} which @param {Map<string, unknown>} listed @param {number} since When the list was asked for. What was noted later may be missing from it.
 */
export async function settle(which, listed, since) {
  const gone = notes().filter(({ id, state, isTable, at }) => state === "open" && Boolean(isTable) === (which === "tables") && at <= since && !listed.has(id));
  for (const note of gone) {
    if (note.isTable) await settleTable(note.id);
    else write({ ...note, state: "over" });
  }
}

/** @param {string} id */
async function settleTable(id) {
  const table = await persist(() => get(`/invites/${id}`)).catch(() => null);
  if (stateOf(id) !== "open") return;
  const seated = table?.seats.some(({ user, status }) => status === "accepted" && user?.id === session.user()?.id);
  if (!table || !seated) return forget(id);
  const { status, kind, seats, game } = table;
  if (status === "pending") return;
  // Its game may be over already, which the next list of games will show.
  if (game && !stateOf(game)) write({ id: game, state: "open", kind, players: occupants(seats) });
  // A search, or an offer of a rematch, lapses when its host leaves the site. That is no news.
  if (status === "started" || (status === "expired" && (table.quick || table.rematch_of))) return markSeen(id);
  write({ id, state: status, isTable: true, kind, reason: table.end_reason, players: occupants(seats.filter((seat) => seat.status === "declined")) });
}
