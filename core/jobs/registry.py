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

from core.db.errors import DATABASE_TROUBLE
from core.db.prepared import Probe

logger = logging.getLogger(__name__)

BATCH = 100
POSTPONEMENT = timedelta(seconds=30)
CONNECTIONS = 8
"""The limit on database connections for the rows that one job handles concurrently."""

_connection_slots: ContextVar[Semaphore | None] = ContextVar("sharing", default=None)


class Backlog(NamedTuple):
    """The rows that a job will handle, and the field that says when each is due."""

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
    """How many rows the worker may handle concurrently."""
    only_if: Sequence[Probe] = ()
    """Cheap checks, of which one must pass before the costlier `due` is called."""
    _skipped: dict[Any, datetime | None] = field(default_factory=dict, init=False)
    """Rows to skip: those that failed, until the given time, and with None those in hand."""
    _connections: Semaphore = field(default_factory=lambda: Semaphore(CONNECTIONS), init=False)

    def drain(self, pool: Executor | None = None) -> bool:
        """Handles one batch, or hands it to the pool, and says whether more may be waiting."""
        if self.only_if and not any(probe() for probe in self.only_if):
            return False
        now = timezone.now()
        for row, until in self._skipped.copy().items():
            if until and until <= now:
                del self._skipped[row]
        skipped = set(self._skipped.copy())
        if pool and len(skipped) >= BATCH:
            return False
        rows = [row for row in self.due(BATCH + len(skipped)) if row not in skipped]
        more = len(rows) >= BATCH
        for row in rows:
            if pool:
                self._skipped[row] = None
                pool.submit(self._handle_in_pool, row)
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
            self._skipped[row] = until = timezone.now() + POSTPONEMENT
            if self.postpone:
                self.postpone(row, until)
            return False

    def _handle_in_pool(self, row: object) -> None:
        _connection_slots.set(self._connections)
        with self._connections:
            # The next call of `due` meets the same error, and logs it.
            with suppress(*DATABASE_TROUBLE):
                self._handle(row)
            if self._skipped.get(row) is None:
                self._skipped.pop(row, None)
            connection.close()


@contextmanager
def off_the_database() -> Iterator[None]:
    """Gives up this thread's database connection during a wait, for another row of the job.

    Use it only outside a transaction.
    """
    if connections := _connection_slots.get():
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
    """Fresh copies of the jobs, by name. Each copy tracks its own failed rows."""
    return {name: replace(job) for name, job in _jobs.items()}


def lags() -> dict[str, float]:
    return {name: job.backlog.lag() for name, job in _jobs.items() if job.backlog}
