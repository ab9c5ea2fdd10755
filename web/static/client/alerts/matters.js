// What waits for the player, in words: turns, invites, endings, unread chats, friend requests, and the tables that they sit at.

import { friendRequests } from "../friends/requests.js";
import { isShort } from "../game/clock.js";
import { session } from "../lib/api.js";
import { list, t } from "../lib/language.js";
import { Store } from "../lib/store.js";
import { duration, seatNames, shownName } from "../lib/words.js";
import { endingKey, endings } from "./endings.js";
import { chatId, unreadChats } from "./unread.js";
import { activeGames, gameKey, hasOtherPeople, isYours, tablesWhere, unopened } from "./waiting.js";

/**
 * @typedef {object} Matter
 * @property {string} key It changes when there is something new to tell.
 * @property {string} text
 * @property {string} [terms]
 * @property {boolean} [short] It has a short clock.
 * @property {boolean} [quiet] It is counted, but gets no card.
 * @property {Api.Game} [game]
 * @property {Api.Invite} [invite]
 * @property {Api.UnreadChat} [chat]
 * @property {Api.User} [asker] Who wants to be a friend.
 * @property {import("./endings.js").Note} [ending]
 */

/** All that waits now, and the tables that are still filling. */
export const waiting = new Store({ matters: /** @type {Matter[]} */ ([]), tables: /** @type {Api.Invite[]} */ ([]) });
/** Each game's name, by kind. @type {Map<string, string>} */
export const gameNames = new Map();

/** @param {{ kind?: string }} item */
export const gameName = ({ kind = "" }) => gameNames.get(kind) ?? kind;
/** @param {Api.Occupant[]} seats */
const othersAt = (seats) => list(seatNames(seats).filter((_, index) => seats[index].user?.id !== session.user()?.id));

/** @param {Api.Game} game */
function gameText(game) {
  const values = { game: gameName(game), names: othersAt(game.seats) };
  if (!values.names) return isYours(game) ? t("Your turn in {game}.", values) : t("{game} has started.", values);
  if (game.tournament)
    return isYours(game) ? t("Your turn in tournament {game} with {names}.", values) : t("Tournament {game} with {names} has started.", values);
  return isYours(game) ? t("Your turn in {game} with {names}.", values) : t("{game} with {names} has started.", values);
}

/** @param {Api.Game} game @returns {Matter} */
const aboutGame = (game) => ({
  key: gameKey(game),
  text: gameText(game),
  short: isShort(game),
  // Bots can wait.
  quiet: !hasOtherPeople(game),
  game,
});

/** @param {Api.Invite} invite */
function termsOf({ ranked, turn_seconds }) {
  if (!turn_seconds) return ranked ? t("Ranked, no clock.") : t("Unranked, no clock.");
  const time = duration(turn_seconds);
  return ranked ? t("Ranked, {time} a move.", { time }) : t("Unranked, {time} a move.", { time });
}

/** @param {Api.Invite} invite @returns {Matter} */
function aboutInvite(invite) {
  const values = { name: shownName(invite.host), game: gameName(invite) };
  const text = invite.rematch_of ? t("{name} wants a rematch.", values) : t("{name} invites you to {game}.", values);
  return { key: invite.id, text, terms: termsOf(invite), short: isShort(invite), invite };
}

/** @param {Api.Notice} news */
function tournamentText({ event, by, name, round, rank }) {
  const values = { tournament: name, round, rank };
  if (event === "bye") return t("You have a bye in round {round} of {tournament}.", values);
  if (event === "voided") return t("The staff voided one of your games in {tournament}.", values);
  if (event === "finished") return rank ? t("{tournament} is over. Your final rank is {rank}.", values) : t("{tournament} is over.", values);
  if (event === "removed") {
    if (by === "clock") return t("You were withdrawn from {tournament}, because you ran out of time twice in a row.", values);
    return by === "staff" ? t("The staff removed you from {tournament}.", values) : t("The organiser removed you from {tournament}.", values);
  }
  if (by === "staff") return t("The staff cancelled {tournament}.", values);
  return by === "organiser" ? t("The organiser cancelled {tournament}.", values) : t("{tournament} was cancelled.", values);
}

/** @param {import("./endings.js").Note} ending */
function endingTerms({ reason }) {
  if (reason === "too_few_players") return t("Too few players had joined by the start.");
  return reason === "rules_changed" ? t("The game's rules have changed.") : undefined;
}

/** @param {import("./endings.js").Note} ending */
function endingText(ending) {
  if (ending.news) return tournamentText(ending.news);
  const values = { game: gameName(ending), names: othersAt(ending.players ?? []) };
  if (ending.state === "declined") return t("{names} declined, so your game of {game} will not start.", values);
  if (ending.state === "cancelled") return t("Your table for {game} was cancelled.", values);
  if (ending.state === "expired") return t("Your table for {game} expired before it was full.", values);
  if (!values.names) return t("{game} has ended.", values);
  return ending.tournament ? t("Tournament {game} with {names} has ended.", values) : t("{game} with {names} has ended.", values);
}

/** @param {import("./endings.js").Note} ending @returns {Matter} */
const aboutEnding = (ending) => ({ key: endingKey(ending), text: endingText(ending), terms: endingTerms(ending), ending });

/** It gets no card, since the dock takes its room from the board. @param {Api.UnreadChat} chat @returns {Matter} */
function aboutChat(chat) {
  const name = shownName(chat.user);
  const text = chat.game
    ? t("{name} wrote to you in {game}.", { name, game: gameName({ kind: chat.kind ?? "" }) })
    : t("{name} wrote in the chat of {tournament}.", { name, tournament: chat.name });
  return { key: `${chatId(chat)} chat`, text, quiet: true, chat };
}

/** It gets no card, since any stranger can ask. @param {Api.User} asker @returns {Matter} */
const aboutRequest = (asker) => ({ key: `${asker.id} friend`, text: t("{name} wants to be your friend.", { name: shownName(asker) }), quiet: true, asker });

/** Short clocks come first. @param {string | undefined} here The game or the table on this page. */
export function findWaiting(here) {
  /** What a hidden tab shows is not seen, so it counts too. @param {{ id: string }} item */
  const unseen = ({ id }) => id !== here || document.hidden;
  /** @param {Api.Game} game */
  const calls = (game) => isYours(game) || unopened.has(game.id) || (isShort(game) && game.id !== here && !game.you?.moves);
  /** @type {Matter[]} */
  const matters = [
    ...activeGames().filter(unseen).filter(calls).map(aboutGame),
    ...tablesWhere("invited").filter(unseen).map(aboutInvite),
    ...endings().map(aboutEnding),
    ...unreadChats.value.map(aboutChat),
    ...friendRequests.value.map(aboutRequest),
  ];
  const tables = tablesWhere("accepted").filter(({ id }) => id !== here);
  return {
    matters: matters.sort((a, b) => Number(b.short ?? 0) - Number(a.short ?? 0)),
    tables: tables.sort((a, b) => Number(isShort(b)) - Number(isShort(a))),
  };
}
