"""Wake-ups for streams. One only says where to look: the database is the truth."""

import os
import uuid
from collections.abc import Sequence
from typing import Any, NamedTuple

import orjson
from django.db import connection, transaction
from django.dispatch import Signal

CHANNEL = "parlour"
_THIS_START = uuid.uuid4().hex

committed = Signal()
"""Sent with a `hint`, in the process that made the change."""


class WakeUp(NamedTuple):
    about: str
    id: str
    """The topic that has changed."""
    users: Sequence[str]
    """More topics: those whose own streams should look."""
    seq: int = 0
    entry: Any = None
    """Only within a process, where it saves each stream a query."""


def announce(hint: WakeUp) -> None:
    """Wakes streams in every process, if and when the current transaction commits."""
    wake_on_commit(hint)
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_notify(%s, %s)", [CHANNEL, for_other_processes(hint)])


def wake_on_commit(hint: WakeUp | None = None, *more: WakeUp) -> None:
    def wake() -> None:
        for each in (hint, *more) if hint else ():
            committed.send_robust(None, hint=each)

    transaction.on_commit(wake)


def for_other_processes(hint: WakeUp) -> str:
    return orjson.dumps([_this_process(), hint.about, hint.id, hint.users, hint.seq]).decode()


def from_another_process(payload: str) -> WakeUp | None:
    sender, *fields = orjson.loads(payload)
    return None if sender == _this_process() else WakeUp(*fields)


def _this_process() -> str:
    """Processes that were forked from one start differ only in their ids."""
    return f"{_THIS_START}/{os.getpid()}"
