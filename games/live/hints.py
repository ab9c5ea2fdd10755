"""Wake-ups for streams. A hint only says where to look: the database is the truth."""

import uuid
from collections.abc import Sequence
from functools import partial
from typing import Literal, NamedTuple

import orjson
from django.db import connection, transaction
from django.dispatch import Signal

from games.models import Entry

CHANNEL = "parlour"
THIS_PROCESS = uuid.uuid4().hex

committed = Signal()
"""Sent with a `hint`, in the process that made the change."""


class Hint(NamedTuple):
    about: Literal["game", "invite"]
    id: str
    users: Sequence[str]
    """Those whose own streams should look."""
    seq: int = 0
    entry: Entry | None = None
    """Only within a process, where it saves each stream a query."""


def announce(hint: Hint) -> None:
    """Wakes streams in every process, if and when the current transaction commits."""
    wake_on_commit(hint)
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_notify(%s, %s)", [CHANNEL, for_other_processes(hint)])


def wake_on_commit(hint: Hint) -> None:
    transaction.on_commit(partial(committed.send_robust, None, hint=hint))


def for_other_processes(hint: Hint) -> str:
    return orjson.dumps([THIS_PROCESS, hint.about, hint.id, hint.users, hint.seq]).decode()


def from_another_process(payload: str) -> Hint | None:
    sender, *fields = orjson.loads(payload)
    return None if sender == THIS_PROCESS else Hint(*fields)
