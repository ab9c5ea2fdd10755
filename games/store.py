"""The move's own SQL: the only statements on game data that are written by hand."""

from typing import Any, NamedTuple
from uuid import UUID

import orjson
from django.db import DEFAULT_DB_ALIAS, connections, transaction

from accounts.fetching import Lookup, stored
from accounts.models import User
from games.live.hints import CHANNEL, Hint, for_other_processes, wake_on_commit
from games.models import Entry, Game, Seat

_SAVE = """
    UPDATE games_game
    SET seq = %s, stored_match = %s, stored_places = %s, awaiting = %s,
        deadline = %s, bot_due = %s, updated_at = %s
    WHERE id = %s AND seq = %s AND paused = %s"""
_APPEND = """
    INSERT INTO games_entry (game_id, seq, seat, move, action, events, at)
    SELECT %s, %s, %s, %s, %s, %s, %s"""
_ALL_IN_ONE_TRIP = f"""
    WITH saved AS ({_SAVE} RETURNING 1), appended AS ({_APPEND} FROM saved)
    SELECT pg_notify(%s, %s) FROM saved"""

# Enough to check a token, make a move and show the game. Any other field loads when it is used.
_OF_A_PLAYER = ("username", "display_name", "is_active", "token_epoch", "kept_session")
_OF_A_GAME = {field.name for field in Game._meta.fields} - {"deadline", "bot_due", "finished_at"}
_locked = Lookup(lambda key: Game.objects.filter(pk=key).select_for_update(no_key=True))
_table = Lookup(
    lambda key: (
        Seat.objects.filter(game=key)
        .select_related("game", "user")
        .only(
            *(f"user__{name}" for name in _OF_A_PLAYER), *(f"game__{name}" for name in _OF_A_GAME)
        )
    )
)


class Table(NamedTuple):
    game: Game
    players: dict[UUID, User]


class NeedsLock(Exception):
    """Nothing was written. Start again from the locked row."""


def read_table(game_id: UUID) -> Table | None:
    """The game and everybody in it, in one query."""
    rows = _table.rows(game_id)
    users = (_table.instance(User, row) for row in rows)
    players = {user.pk: user for user in users if user.pk}
    return Table(_table.instance(Game, rows[0]), players) if rows else None


def lock(game_id: UUID) -> Game | None:
    return _locked.first(Game, game_id)


def save_step(game: Game, entry: Entry, hint: Hint) -> None:
    """Saves the game and appends the entry, together, if the row is still as it was read."""
    database = connections[DEFAULT_DB_ALIAS]
    key, now, deadline, bot_due = (
        stored(value, database) for value in (game.pk, entry.at, game.deadline, game.bot_due)
    )
    saved: list[Any] = [
        game.seq,
        _json(game.stored_match),
        _json(game.stored_places),
        game.awaiting,
    ]
    saved += [deadline, bot_due, now, key, game.seq - 1, game.paused]
    appended = [key, entry.seq, entry.seat, entry.move]
    appended += [_json(entry.action), _json(entry.events), now]
    with database.cursor() as cursor:
        if database.vendor == "postgresql":
            cursor.execute(
                _ALL_IN_ONE_TRIP, [*saved, *appended, CHANNEL, for_other_processes(hint)]
            )
        else:
            with transaction.atomic(savepoint=False):
                cursor.execute(_SAVE, saved)
                if cursor.rowcount:
                    cursor.execute(_APPEND, appended)
        if not cursor.rowcount:
            raise NeedsLock
    wake_on_commit(hint)


def _json(value: object) -> str | None:
    return None if value is None else orjson.dumps(value).decode()
