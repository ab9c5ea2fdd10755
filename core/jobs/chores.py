"""What `cleanup` looks for, and what it does with each batch that it finds."""

from collections.abc import Callable, Iterable
from datetime import timedelta
from operator import attrgetter
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.dispatch import Signal

from core.db.batches import columns

listing_chores = Signal()
"""Sent with the ages that `all_chores` takes. A receiver answers with a list of its own chores."""


class Chore(NamedTuple):
    things: str
    verb: str
    find: Callable[[], Iterable[Any]]
    finish: Callable[[list[Any]], object]
    """Handles a batch. It must check each row again, since play goes on after `find`."""
    stage: int = 0
    """Higher stages run first and are reported last.

    No chore may change what a later one finds, or a dry run would give other counts. For example, a
    guest's expired rows are deleted before the guest, whose deletion would cascade to them.
    """


def all_chores(*, game: timedelta, commitment: timedelta, guest: timedelta) -> list[Chore]:
    answers: Any = listing_chores.send(None, game=game, commitment=commitment, guest=guest)
    return sorted((chore for _, own in answers for chore in own), key=attrgetter("stage"))


def keys(rows: QuerySet[Any]) -> Callable[[], Iterable[Any]]:
    return lambda: (row["pk"] for row in columns(rows, "pk"))


def each(finish: Callable[[Any], object]) -> Callable[[list[Any]], object]:
    return lambda batch: [finish(pk) for pk in batch]


def deletion(things: str, rows: QuerySet[Any], stage: int) -> Chore:
    return Chore(
        things, "removed", keys(rows), lambda batch: rows.filter(pk__in=batch).delete(), stage
    )
