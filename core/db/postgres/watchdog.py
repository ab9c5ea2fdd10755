"""Tells a frozen PostgreSQL from a slow query, which no timeout on a statement or on TCP can.

A query that has waited a while asks whether the server answers anybody. If it does not, waiting
queries and new connections fail at once, until it does.
"""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Self, TypeVar

import psycopg
from psycopg.abc import PQGen
from psycopg.errors import ConnectionTimeout

T = TypeVar("T")

PROBE_AFTER_SECONDS = 2
PROBE_TIMEOUT_SECONDS = 3


class Frozen(psycopg.OperationalError):
    def __init__(self, message: str = "PostgreSQL is not answering") -> None:
        super().__init__(message)


class Watch:
    """Tracks whether one PostgreSQL server is frozen."""

    def __init__(self, params: dict[str, Any]) -> None:
        self._params: dict[str, Any] = params | {"autocommit": True}
        self._probing = threading.Lock()
        self._answered_at = 0.0
        self.frozen = False

    def check(self, waited: float) -> None:
        if waited < PROBE_AFTER_SECONDS:
            return
        # One thread probes for all. The others go on waiting for their own queries.
        due = time.monotonic() - self._answered_at > PROBE_AFTER_SECONDS
        if due and not self.frozen and self._probing.acquire(blocking=False):
            try:
                if not self._probe():
                    self.note_frozen()
            finally:
                self._probing.release()
        if self.frozen:
            raise Frozen

    def note_frozen(self) -> None:
        if not self.frozen:
            self.frozen = True
            threading.Thread(target=self._wait_for_recovery, name="thaw", daemon=True).start()

    def _wait_for_recovery(self) -> None:
        try:
            while not self._probe():
                pass
        finally:
            self.frozen = False

    def _probe(self) -> bool:
        """Whether the server responds, even with an error.

        It runs a query, because a pooler accepts connections while its server is frozen.
        """
        with suppress(psycopg.Error):
            try:
                with WatchedConnection.connect(**self._params) as link:
                    link.execute("SELECT 1")
            except (ConnectionTimeout, Frozen):
                return False
        self._answered_at = time.monotonic()
        return True


def _give_up_on_probe(waited: float) -> None:
    if waited > PROBE_TIMEOUT_SECONDS:
        raise Frozen


class WatchedConnection(psycopg.Connection[Any]):
    check: Callable[[float], None] = staticmethod(_give_up_on_probe)

    @classmethod
    def open(cls, **params: Any) -> Self:
        server = params.get("host"), params.get("port"), params.get("dbname")
        watch = _watches.setdefault(server, Watch(params))
        if watch.frozen:
            raise Frozen
        try:
            link = cls.connect(**params)
        except ConnectionTimeout:
            watch.note_frozen()
            raise
        link.check = watch.check
        return link

    def wait(self, gen: PQGen[T], *args: Any, **kwargs: Any) -> T:
        try:
            return super().wait(self._checked(gen), *args, **kwargs)
        except Frozen:
            self.pgconn.finish()
            raise

    def _checked(self, steps: PQGen[T]) -> PQGen[T]:
        """Wraps a wait of psycopg's, and calls `check` while nothing arrives.

        psycopg resumes this ten times a second, even if the socket is not ready.
        """
        began = time.monotonic()
        try:
            wanted = next(steps)
            while True:
                if not (ready := (yield wanted)):
                    self.check(time.monotonic() - began)
                wanted = steps.send(ready)
        except StopIteration as end:
            result: T = end.value
            return result


_watches: dict[object, Watch] = {}
