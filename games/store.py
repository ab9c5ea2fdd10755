"""The move's own SQL: the only statements on game data that are written by hand."""

from datetime import datetime
from typing import Any

import orjson
from django.db import connection, transaction

from accounts.fetching import ByKey
from games.live.hints import CHANNEL, Hint, for_other_processes, wake_on_commit
from games.models import Entry, Game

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

read = ByKey(Game.objects.all)
lock = ByKey(lambda: Game.objects.select_for_update(no_key=True))


class NeedsLock(Exception):
    """Nothing was written. Start again from the locked row."""


def save_step(game: Game, entry: Entry, hint: Hint) -> None:
    """Saves the game and appends the entry, together, if the row is still as it was read."""
    key, now = game.pk.hex, _time(entry.at)
    saved: list[Any] = [
        game.seq,
        _json(game.stored_match),
        _json(game.stored_places),
        game.awaiting,
    ]
    saved += [_time(game.deadline), _time(game.bot_due), now, key, game.seq - 1, game.paused]
    appended: list[Any] = [
        key,
        entry.seq,
        entry.seat,
        entry.move,
        _json(entry.action),
        _json(entry.events),
        now,
    ]
    with connection.cursor() as cursor:
        if cursor.db.vendor == "postgresql":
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


def _time(moment: datetime | None) -> Any:
    return moment and connection.ops.adapt_datetimefield_value(moment)
