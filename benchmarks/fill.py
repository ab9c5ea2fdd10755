"""Fills a database with made-up rows: `fill USERS RESULTS`. They do not replay."""

import os
import random
import sys
import uuid
from collections.abc import Iterable
from datetime import timedelta
from importlib import import_module
from typing import Any

import django
from django.apps import apps
from django.db import connection, transaction
from django.utils import timezone


def copy(model_row: Any, changes: Iterable[dict[str, Any]]) -> None:
    """Inserts variations on one row, far faster than the ORM would."""
    meta = model_row._meta
    fields = [field for field in meta.concrete_fields if field is not meta.auto_field]
    base = {f.column: f.get_db_prep_save(getattr(model_row, f.attname), connection) for f in fields}
    rows = (list((base | change).values()) for change in changes)
    into = f"{meta.db_table} ({', '.join(map(connection.ops.quote_name, base))})"
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.executemany(f"INSERT INTO {into} VALUES ({', '.join(['%s'] * len(base))})", rows)  # type: ignore[arg-type]
            return
        with cursor.copy(f"COPY {into} FROM STDIN") as stream:
            for row in rows:
                stream.write_row(row)


@transaction.atomic
def fill(user_count: int, result_count: int) -> None:
    starting, playing = (
        import_module("games.services.starting"),
        import_module("games.services.playing"),
    )
    tallies, rules = import_module("leaderboard.tallies"), import_module("games.catalog.pig").GAME
    users: Any = apps.get_model("accounts.User").objects
    users.update(is_staff=True, is_superuser=True)
    visitor, rival, rng = users.get(), users.create_user("rival"), random.Random(1)
    # The visitor has the same real games at any size. Any more with one rival would be unranked.
    for number in range(10):
        sitters = [starting.Sitter(visitor), starting.Sitter(rival)]
        game = starting.start(rules=rules, options=rules.options(), sitters=sitters)
        playing.withdraw(game, [number % 2], "resigned")

    def keys(count: int) -> list[str]:
        return sorted(uuid.UUID(int=rng.getrandbits(128)).hex for _ in range(count))

    now = timezone.now()

    def ago(seconds: int) -> Any:
        return connection.ops.adapt_datetimefield_value(now - timedelta(seconds=seconds))

    people, games = keys(user_count), keys(result_count // 2)
    seats = [(key, seat, rng.choice(people)) for key in games for seat in (0, 1)]
    copy(
        rival,
        (
            {"id": k, "username": k, "username_key": k, "joined_at": ago(n)}
            for n, k in enumerate(people)
        ),
    )
    copy(
        game,
        ({"id": k, "commitment": k, "created_at": ago(60 * n)} for n, k in enumerate(games, 1)),
    )
    copy(game.seats.first(), ({"game_id": g, "index": s, "user_id": u} for g, s, u in seats))
    copy(game.log.latest("seq"), ({"game_id": key} for key in games))
    copy(game.results.first(), ({"game_id": g, "seat": s, "user_id": u} for g, s, u in seats))
    copy(
        rival.reports.create(reporter=visitor, reason="Stalls"),
        (
            {"id": k, "user_id": k, "reporter_id": rng.choice(people), "created_at": ago(300 * n)}
            for n, k in enumerate(people)
        ),
    )
    standing = rival.standings.get(period="all")
    everybody = type(standing).objects.all()
    before = tallies.marks(everybody.all())
    copy(
        standing,
        (
            {"user_id": k, "rating": int(rng.gauss(1300, 200)), "wins": rng.randrange(30)}
            for k in people
        ),
    )
    tallies.adjust("pig", before, tallies.marks(everybody.iterator()))


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()
    fill(int(sys.argv[1]), int(sys.argv[2]))
    if connection.vendor == "postgresql":
        # What autovacuum would have done while a real database grew.
        connection.cursor().execute("VACUUM ANALYZE")
