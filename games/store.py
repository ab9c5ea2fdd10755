"""The move's own SQL: the only statements on game data that are written by hand."""

from collections.abc import Sequence
from typing import Any, NamedTuple
from uuid import UUID

import orjson
from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper

from accounts.models import CHECKED_FIELDS, SHOWN_FIELDS, TOLD_FIELDS, User
from core.db.prepared import Lookup, stored
from core.live.wakeups import CHANNEL, WakeUp, for_other_processes, wake_on_commit
from games.models import Entry, Game, Seat

_SAVE = """
    UPDATE games_game
    SET seq = :seq, stored_match = :match, stored_places = :places, awaiting = :awaiting,
        deadline = :deadline, bot_due = :bot_due, updated_at = :at,
        bots_for = :bots_for, news_due = coalesce(:news_due, news_due)
    WHERE id = :id AND seq = :seq - 1 AND paused = :paused AND checked_with = :code"""
_APPEND = """
    INSERT INTO games_entry (game_id, seq, seat, move, action, audience, events, at)
    VALUES (:id, :seq, :seat, :move, :action, :audience, :events, :at)"""
# A row that is locked is left unsaved. So saves never wait for one another, and cannot deadlock.
_ALL_IN_ONE_TRIP = f"""
    WITH free AS MATERIALIZED (
        SELECT w.* FROM json_to_recordset(%s::json) AS w (
            id uuid, seq int, match text, places text, awaiting int, deadline timestamptz,
            bot_due timestamptz, at timestamptz, paused float8, seat int, move int, action text,
            audience text, events text, bots_for uuid, news_due timestamptz, wake_up text,
            code text
        ), LATERAL (SELECT FROM games_game WHERE id = w.id FOR NO KEY UPDATE SKIP LOCKED) AS row
    ), saved AS (
        UPDATE games_game AS g
        SET seq = w.seq, stored_match = w.match::jsonb, stored_places = w.places::jsonb,
            awaiting = w.awaiting, deadline = w.deadline, bot_due = w.bot_due, updated_at = w.at,
            bots_for = w.bots_for, news_due = coalesce(w.news_due, g.news_due)
        FROM free AS w
        WHERE g.id = w.id AND g.seq = w.seq - 1 AND g.paused = w.paused AND g.checked_with = w.code
        RETURNING w.*
    ), appended AS (
        INSERT INTO games_entry (game_id, seq, seat, move, action, audience, events, at)
        SELECT id, seq, seat, move, action::jsonb, audience::jsonb, events::jsonb, at FROM saved
    )
    SELECT id::text, pg_notify('{CHANNEL}', wake_up) FROM saved"""

# The fields needed to check a token, make a move and show the game. Others load when used.
_PLAYER_FIELDS = (*SHOWN_FIELDS, *CHECKED_FIELDS, *TOLD_FIELDS, "language")
_GAME_FIELDS = {field.name for field in Game._meta.fields} - {
    "deadline",
    "bot_due",
    "bots_for",
    "news_due",
    "fault",
    "finished_at",
}
_TIMES = ("deadline", "bot_due", "news_due", "at")
MAX_CACHED_GAMES = 5000


def _seats_with(*game_fields: str) -> Lookup:
    fields = [*(f"user__{name}" for name in _PLAYER_FIELDS), *(f"game__{n}" for n in game_fields)]
    seats = Seat.objects.select_related("game", "user").only(*fields)
    return Lookup(lambda *keys: seats.filter(game__in=keys))


_whole, _version = _seats_with(*_GAME_FIELDS), _seats_with("seq", "paused")
_locked = Lookup(lambda key: Game.objects.filter(pk=key).select_for_update(no_key=True))


class LoadedGame(NamedTuple):
    game: Game
    players: dict[UUID, User]


class Write(NamedTuple):
    """The values for the game's row and for its new entry, and the wake-up for its watchers."""

    game: dict[str, Any]
    entry: dict[str, Any]
    hint: WakeUp


class NeedsLock(Exception):
    """Nothing was written. Start again from the locked row."""


class GameCache:
    """Games that are already decoded, for one thread.

    Each read still asks the database for the players, and whether the game has changed. So nothing
    is ever decided on what is out of date.
    """

    def __init__(self) -> None:
        self._games: dict[UUID, Game] = {}

    def read(self, game_ids: Sequence[UUID]) -> dict[UUID, LoadedGame]:
        found = {}
        for key, (now, players) in _read(
            _version, [k for k in game_ids if k in self._games]
        ).items():
            kept = self._games[key]
            if (kept.seq, kept.paused) == (now.seq, now.paused):
                found[key] = LoadedGame(kept, players)
        return found | read_tables([key for key in game_ids if key not in found])

    def keep(self, game: Game) -> None:
        self._games.pop(game.pk, None)
        self._games[game.pk] = game
        if len(self._games) > MAX_CACHED_GAMES:
            del self._games[next(iter(self._games))]


def read_tables(game_ids: Sequence[UUID]) -> dict[UUID, LoadedGame]:
    """The games and everybody in them, in one query."""
    found = _read(_whole, game_ids)
    for game, players in found.values():
        game.players = players
    return found


def _read(seats: Lookup, game_ids: Sequence[UUID]) -> dict[UUID, LoadedGame]:
    by_stored_key: dict[object, LoadedGame] = {}
    for row in seats.rows(*game_ids) if game_ids else ():
        # A seat's own columns come first: its id, and then its game's.
        if row[1] not in by_stored_key:
            by_stored_key[row[1]] = LoadedGame(seats.instance(Game, row), {})
        if (user := seats.instance(User, row)).id:
            by_stored_key[row[1]].players[user.id] = user
    return {loaded.game.id: loaded for loaded in by_stored_key.values()}


def lock(game_id: UUID) -> Game | None:
    return _locked.first(Game, game_id)


def encode(game: Game, entry: Entry, hint: WakeUp) -> Write:
    row = {
        "id": game.id.hex,
        "seq": game.seq,
        "match": _json(game.stored_match),
        "places": _json(game.stored_places),
        "awaiting": game.awaiting,
        "deadline": game.deadline,
        "bot_due": game.bot_due,
        "bots_for": game.bots_for and game.bots_for.hex,
        "news_due": game.news_due,
        "paused": game.paused,
        "code": game.checked_with,
    }
    action, events = _json(entry.action), _json(entry.events)
    logged = {"seat": entry.seat, "move": entry.move, "action": action, "events": events}
    return Write(row, logged | {"audience": _json(entry.audience), "at": entry.at}, hint)


def save_step(step: Write) -> None:
    if save_steps([step]) == [False]:
        raise NeedsLock


def save_steps(steps: Sequence[Write]) -> list[bool]:
    """Saves, in one commit, each step whose game is unchanged. Returns which were saved."""
    database = connections[DEFAULT_DB_ALIAS]
    save = _save_to_postgres if database.vendor == "postgresql" else _save_to_sqlite
    saved = save(database, steps)
    wake_on_commit(*(step.hint for step, stands in zip(steps, saved, strict=True) if stands))
    return saved


def _save_to_sqlite(database: BaseDatabaseWrapper, steps: Sequence[Write]) -> list[bool]:
    saved = []
    with transaction.atomic(savepoint=False), database.wrap_database_errors:
        for game, entry, _ in steps:
            values = game | entry
            values |= {name: stored(values[name], database) for name in _TIMES}
            saved.append(bool(database.connection.execute(_SAVE, values).rowcount))
            if saved[-1]:
                database.connection.execute(_APPEND, values)
    return saved


def _save_to_postgres(database: BaseDatabaseWrapper, steps: Sequence[Write]) -> list[bool]:
    rows = [game | entry | {"wake_up": for_other_processes(hint)} for game, entry, hint in steps]
    with database.cursor() as cursor:
        cursor.execute(_ALL_IN_ONE_TRIP, [_json(rows)])
        saved = {key for key, _ in cursor.fetchall()}
    return [step.hint.id in saved for step in steps]


def _json(value: object) -> str | None:
    return None if value is None else orjson.dumps(value).decode()
