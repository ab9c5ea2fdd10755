"""Stores long games and long histories, at a usual size and at ten times that.

`histories ENTRIES EXPORTED PLAYED` takes the larger sizes, and prints the long games' ids.
"""

import os
import sys
import uuid
from datetime import timedelta
from importlib import import_module
from typing import Any

import django
from django.db import connection, transaction

from benchmarks.fill import copy


def dice_table(name: str) -> Any:
    user = import_module("accounts.models").User.objects.get(username=name)
    services = import_module("compat.dice.services")
    return services.create(user=user, players=[user, user], winning_score=100)


def played(game: Any, entries: int) -> Any:
    """Two real moves and an ending. The rest of the log is copies, so it does not replay."""
    playing, pig = map(import_module, ("games.services.playing", "games.catalog.pig.rules"))
    playing.make_move(game, 0, pig.Hold())
    playing.make_move(game, 1, pig.Roll())
    copy(game.log.get(seq=2), ({"seq": seq} for seq in range(3, entries - 1)))
    game.seq = entries - 2
    game.save(update_fields=["seq"])
    playing.halt(game, "abandoned")
    return game


def history(name: str, games: int, entries: int) -> None:
    table = dice_table(name)
    game = played(table.game, entries)
    adapt = connection.ops.adapt_datetimefield_value
    ages = {uuid.uuid4().hex: adapt(game.created_at - timedelta(hours=n)) for n in range(1, games)}
    copy(game, ({"id": k, "commitment": k, "created_at": at} for k, at in ages.items()))
    copy(table, ({"id": k, "game_id": k, "created_at": at} for k, at in ages.items()))
    for seat in game.seats.all():
        copy(seat, ({"game_id": k, "created_at": at} for k, at in ages.items()))
    for entry in game.log.all():
        copy(entry, ({"game_id": k} for k in ages))


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()
    entries, exported, games = map(int, sys.argv[1:])
    with transaction.atomic():
        for size, share in (("small", 10), ("large", 1)):
            print(played(dice_table(f"long_{size}").game, entries // share).pk)
            history(f"export_{size}", exported // share, 60)
            history(f"many_{size}", games // share, 4)
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")
