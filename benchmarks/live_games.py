"""Stores copies of one live game of Pig, 50 moves in: `live_games COUNT`. They do replay."""

import os
import sys
import uuid
from importlib import import_module

import django
from django.db import connection, transaction

from benchmarks.fill import copy

MOVES = 50


def fill(count: int) -> None:
    starting, playing, pig = map(
        import_module,
        ("games.services.starting", "games.services.playing", "games.catalog.pig.rules"),
    )
    users = import_module("accounts.models").User.objects
    sitters = [starting.Sitter(users.create_user(name)) for name in ("first", "second")]
    options = pig.PigOptions(winning_score=1000)
    game = starting.start(rules=pig.GAME, options=options, sitters=sitters, turn_seconds=86_400)
    with transaction.atomic():
        for move in range(MOVES):
            playing.make_move(game, game.match.awaited[0], pig.Roll() if move % 4 else pig.Hold())
        game.refresh_from_db()
        keys = sorted(uuid.uuid4().hex for _ in range(count - 1))
        copy(game, ({"id": key, "commitment": key} for key in keys))
        for row in (*game.seats.all(), *game.log.all()):
            copy(row, ({"game_id": key} for key in keys))


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()
    fill(int(sys.argv[1]))
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")
