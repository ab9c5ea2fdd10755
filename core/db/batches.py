"""Reads any number of rows, a few at a time, with no cursor or snapshot held in between."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from django.db.models import Q, QuerySet

BATCH = 200
MAX_KEYS_PER_QUERY = 500


def batches(rows: QuerySet[Any]) -> Iterator[list[Any]]:
    """Yields the rows in batches, with one query for each.

    The ordering must end in a unique field. Rows of `values()` must include its fields.
    """
    ordering = [str(field) for field in rows.query.order_by]
    batch = list(rows[:BATCH])
    while len(batch) == BATCH:
        last = batch[-1] if isinstance(batch[-1], dict) else vars(batch[-1])
        rest = rows.filter(after(ordering, [last[field.lstrip("-")] for field in ordering]))
        yield batch
        batch = list(rest[:BATCH])
    if batch:
        yield batch


def one_by_one(rows: QuerySet[Any]) -> Iterator[Any]:
    return chain.from_iterable(batches(rows))


def by_key(rows: QuerySet[Any], keys: Iterable[Any]) -> dict[Any, Any]:
    """Like `in_bulk`, for any number of keys.

    Django splits the keys only for SQLite, but PostgreSQL too binds at most 65,535.
    """
    wanted, found = list(keys), dict[Any, Any]()
    for start in range(0, len(wanted), MAX_KEYS_PER_QUERY):
        found |= rows.in_bulk(wanted[start : start + MAX_KEYS_PER_QUERY])
    return found


def columns(rows: QuerySet[Any], *names: str) -> Iterator[dict[str, Any]]:
    """Like `values()`, in the order of the primary key."""
    for row in one_by_one(rows.order_by("pk").values(*{"pk", *names})):
        yield {name: row[name] for name in names}


def after(ordering: Sequence[str], values: Sequence[object]) -> Q:
    """The rows that follow the one with these values."""
    name, past = ordering[0].lstrip("-"), "lt" if ordering[0].startswith("-") else "gt"
    beyond = Q(**{f"{name}__{past}": values[0]})
    if len(ordering) == 1:
        return beyond
    # The first condition adds nothing in logic, but lets the database seek in an index.
    return Q(**{f"{name}__{past}e": values[0]}) & (beyond | after(ordering[1:], values[1:]))
