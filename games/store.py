"""The move's own SQL: the only statements on game data that are written by hand."""

from collections.abc import Sequence
from itertools import compress
from typing import Any, NamedTuple
from uuid import UUID

import orjson
from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.db.backends.utils import CursorWrapper

from accounts.models import User
from core.db.fetching import Lookup, stored
from core.live.wakeups import CHANNEL, WakeUp, for_other_processes, wake_on_commit
from games.models import Entry, Game, Seat

_SAVE = """
    UPDATE games_game
    SET seq = %s, stored_match = %s, stored_places = %s, awaiting = %s,
        deadline = %s, bot_due = %s, updated_at = %s
    WHERE id = %s AND seq = %s AND paused = %s"""
_APPEND = """
    INSERT INTO games_entry (game_id, seq, seat, move, action, events, at)
    SELECT %s, %s, %s, %s, %s, %s, %s"""
# A row that is locked is left unsaved. So saves never wait for one another, and cannot deadlock.
_UNLESS_LOCKED = "AND EXISTS (SELECT FROM games_game WHERE id = %s FOR NO KEY UPDATE SKIP LOCKED)"
_ALL_IN_ONE_TRIP = f"""
    WITH saved AS ({_SAVE} {_UNLESS_LOCKED} RETURNING 1), appended AS ({_APPEND} FROM saved)
    SELECT pg_notify(%s, %s) FROM saved"""

# Enough to check a token, make a move and show the game. Any other field loads when it is used.
_OF_A_PLAYER = ("username", "display_name", "is_active", "token_epoch", "kept_session")
_OF_A_GAME = {field.name for field in Game._meta.fields} - {"deadline", "bot_due", "finished_at"}
_locked = Lookup(lambda key: Game.objects.filter(pk=key).select_for_update(no_key=True))
_table = Lookup(
    lambda *keys: (
        Seat.objects.filter(game__in=keys)
        .select_related("game", "user")
        .only(
            *(f"user__{name}" for name in _OF_A_PLAYER), *(f"game__{name}" for name in _OF_A_GAME)
        )
    )
)


class LoadedGame(NamedTuple):
    game: Game
    players: dict[UUID, User]


class Write(NamedTuple):
    """The values for `_SAVE` and for `_APPEND`, and who is to be told."""

    game: list[Any]
    entry: list[Any]
    hint: WakeUp


class NeedsLock(Exception):
    """Nothing was written. Start again from the locked row."""


def read_tables(game_ids: Sequence[UUID]) -> dict[UUID, LoadedGame]:
    """The games and everybody in them, in one query."""
    tables: dict[UUID, LoadedGame] = {}
    for row in _table.rows(*game_ids):
        game_id, user = _table.instance(Seat, row).game_id, _table.instance(User, row)
        if game_id not in tables:
            tables[game_id] = LoadedGame(_table.instance(Game, row), {})
        if user.pk:
            tables[game_id].players[user.pk] = user
    return tables


def lock(game_id: UUID) -> Game | None:
    return _locked.first(Game, game_id)


def encode(game: Game, entry: Entry, hint: WakeUp) -> Write:
    database = connections[DEFAULT_DB_ALIAS]
    key, now, deadline, bot_due = (
        stored(value, database) for value in (game.pk, entry.at, game.deadline, game.bot_due)
    )
    state = [game.seq, _json(game.stored_match), _json(game.stored_places), game.awaiting]
    return Write(
        [*state, deadline, bot_due, now, key, game.seq - 1, game.paused],
        [key, entry.seq, entry.seat, entry.move, _json(entry.action), _json(entry.events), now],
        hint,
    )


def save_step(step: Write) -> None:
    if save_steps([step]) == [False]:
        raise NeedsLock


def save_steps(steps: Sequence[Write]) -> list[bool]:
    """Saves each game that is still as it was read, with its entry, in one commit. Says which."""
    database = connections[DEFAULT_DB_ALIAS]
    save = _save_to_postgres if database.vendor == "postgresql" else _save_to_sqlite
    with database.cursor() as cursor:
        saved = save(cursor, steps)
    for step in compress(steps, saved):
        wake_on_commit(step.hint)
    return saved


def _save_to_sqlite(cursor: CursorWrapper, steps: Sequence[Write]) -> list[bool]:
    saved = []
    with transaction.atomic(savepoint=False):
        for step in steps:
            cursor.execute(_SAVE, step.game)
            saved.append(bool(cursor.rowcount))
            if cursor.rowcount:
                cursor.execute(_APPEND, step.entry)
    return saved


def _save_to_postgres(cursor: CursorWrapper, steps: Sequence[Write]) -> list[bool]:
    values = [
        [*game, hint.id, *entry, CHANNEL, for_other_processes(hint)] for game, entry, hint in steps
    ]
    if len(values) == 1:
        cursor.execute(_ALL_IN_ONE_TRIP, values[0])
        return [bool(cursor.rowcount)]
    with transaction.atomic(savepoint=False), cursor.db.wrap_database_errors:
        # psycopg sends them all in one trip. Django's own cursor could not ask for each result.
        cursor.cursor.executemany(_ALL_IN_ONE_TRIP, values, returning=True)
        return [bool(result.rowcount) for result in cursor.cursor.results()]


def _json(value: object) -> str | None:
    return None if value is None else orjson.dumps(value).decode()
