"""Two people get ten ranked games with each other in 24 hours, so that ratings cannot be farmed.

A game counts from its start, whatever its kind. Counting at the end would let two people start
any number before the first was over.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from datetime import timedelta
from itertools import combinations
from uuid import UUID

from django.conf import settings
from django.db import connection
from django.db.models import QuerySet
from django.utils import timezone

from games.models import Seat

MAX_GAMES = 10
WINDOW = timedelta(hours=24)

Pair = frozenset[UUID]


def pairs_of(users: Iterable[UUID]) -> set[Pair]:
    return {frozenset(pair) for pair in combinations(users, 2)}


def recent_seats(users: Collection[UUID]) -> QuerySet[Seat]:
    """These users' seats in the ranked games that began in the last 24 hours."""
    since = timezone.now() - WINDOW
    return Seat.objects.filter(
        user__in=users, created_at__gt=since, spared=False, game__ranked=True
    )


def pairs_at_limit(users: Collection[UUID]) -> set[Pair]:
    """The pairs among these users whose next game together would be friendly. One query."""
    if len(users) < 2 or not settings.THROTTLE:
        return set()
    tables: dict[UUID, list[UUID]] = defaultdict(list)
    for game, user in recent_seats(users).values_list("game", "user"):
        tables[game].append(user)
    games = Counter(pair for table in tables.values() for pair in pairs_of(table))
    return {pair for pair, count in games.items() if count >= MAX_GAMES}


def lock(users: Collection[UUID]) -> None:
    """Makes other starts with any of these users wait until the transaction ends.

    The users' own rows will not do: they are locked before an invite or a tournament, and who is
    at the table is known only after. On SQLite, transactions already run one at a time.
    """
    if connection.vendor == "postgresql" and settings.THROTTLE:
        with connection.cursor() as cursor:
            for key in sorted(int.from_bytes(user.bytes[:8], signed=True) for user in users):
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [key])
