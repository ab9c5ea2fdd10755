"""The timed jobs. An app adds its own from `ready()`, and the worker runs them all."""

import logging
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from threading import Semaphore
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import Min, QuerySet
from django.utils import timezone

from core.db.prepared import Probe
from core.jobs.threads import DATABASE_TROUBLE

logger = logging.getLogger(__name__)

BATCH = 100
POSTPONEMENT = timedelta(seconds=30)
CONNECTIONS = 8
"""To the database, for all the rows that one job handles side by side."""

_sharing: ContextVar[Semaphore | None] = ContextVar("sharing", default=None)


class Backlog(NamedTuple):
    """The rows that a job will see to, and the field that says when."""

    rows: QuerySet[Any]
    due_at: str

    def due(self) -> QuerySet[Any]:
        return self.rows.filter(**{f"{self.due_at}__lte": timezone.now()})

    def lag(self) -> float:
        """How long the oldest row has been due, in seconds."""
        oldest: datetime | None = self.due().aggregate(at=Min(self.due_at))["at"]
        return (timezone.now() - oldest).total_seconds() if oldest else 0.0


@dataclass(frozen=True)
class Job:
    name: str
    due: Callable[[int], list[Any]]
    handle: Callable[[Any], object]
    """Returns true if handling the row may have made more work due."""
    postpone: Callable[[Any, datetime], None] | None = None
    every: float = 1
    backlog: Backlog | None = None
    at_once: int = 1
    """How many rows the worker may handle side by side."""
    only_if: Sequence[Probe] = ()
    """Nothing is due unless one of these says so. They spare an idle worker the cost of `due`."""
    _set_aside: dict[Any, datetime | None] = field(default_factory=dict, init=False)
    """Rows that failed, until when; and with None, those that are being handled."""
    _connections: Semaphore = field(default_factory=lambda: Semaphore(CONNECTIONS), init=False)

    def drain(self, pool: Executor | None = None) -> bool:
        """Handles one batch, or hands it to the pool, and says whether more may be waiting."""
        if self.only_if and not any(probe() for probe in self.only_if):
            return False
        now = timezone.now()
        for row, until in self._set_aside.copy().items():
            if until and until <= now:
                del self._set_aside[row]
        aside = set(self._set_aside.copy())
        if pool and len(aside) >= BATCH:
            return False
        rows = [row for row in self.due(BATCH + len(aside)) if row not in aside]
        more = len(rows) >= BATCH
        for row in rows:
            if pool:
                self._set_aside[row] = None
                pool.submit(self._handle_on_the_side, row)
            else:
                more |= self._handle(row)
        return more

    def _handle(self, row: object) -> bool:
        try:
            return bool(self.handle(row))
        except DATABASE_TROUBLE:
            raise
        except Exception:
            logger.exception("%s: %s failed, and is postponed.", self.name, row)
            self._set_aside[row] = until = timezone.now() + POSTPONEMENT
            if self.postpone:
                self.postpone(row, until)
            return False

    def _handle_on_the_side(self, row: object) -> None:
        _sharing.set(self._connections)
        with self._connections:
            # The next look for due rows meets the same trouble, and logs it.
            with suppress(*DATABASE_TROUBLE):
                self._handle(row)
            if self._set_aside.get(row) is None:
                self._set_aside.pop(row, None)
            connection.close()


@contextmanager
def off_the_database() -> Iterator[None]:
    """For a wait outside any transaction. Meanwhile another row of the job has the connection."""
    if connections := _sharing.get():
        connection.close()
        connections.release()
    try:
        yield
    finally:
        if connections:
            connections.acquire()


_jobs: dict[str, Job] = {}


def add(*new: Job) -> None:
    _jobs.update({job.name: job for job in new})


def jobs() -> dict[str, Job]:
    """By name. Each call's copies keep their own memory of failed rows."""
    return {name: replace(job) for name, job in _jobs.items()}


def lags() -> dict[str, float]:
    return {name: job.backlog.lag() for name, job in _jobs.items() if job.backlog}
