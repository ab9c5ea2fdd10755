"""Django's SQLite backend, with a safe switch to WAL, and a queue for writers."""

import sqlite3
import time
from collections.abc import Callable
from typing import Any

from django.db import OperationalError
from django.db.backends.sqlite3 import base
from filelock import FileLock

from core.db.sqlite.turns import Turns

BUSY_SECONDS = 15
OPTIONS = {
    "timeout": BUSY_SECONDS,
    # SQLite ignores select_for_update; taking the write lock first does its job.
    "transaction_mode": "IMMEDIATE",
    "init_command": "PRAGMA synchronous=FULL",
}

# SQLite makes a waiting writer sleep and try again, so a thread can lose the race many times.
# Queueing this process's writers on a lock hands the database over at once.
_writer = Turns()


class DatabaseWrapper(base.DatabaseWrapper):
    _writing = False

    def __init__(self, settings_dict: dict[str, Any], alias: str = "default") -> None:
        settings_dict["OPTIONS"] = OPTIONS | settings_dict["OPTIONS"]
        super().__init__(settings_dict, alias)
        self.execute_wrappers.append(self._execute_in_turn)

    def get_new_connection(self, conn_params: dict[str, Any]) -> sqlite3.Connection:
        connection: sqlite3.Connection = super().get_new_connection(conn_params)
        if connection.execute("PRAGMA journal_mode").fetchone() != ("wal",):
            # Changing the journal ignores the busy timeout, so first starts take turns.
            with FileLock(f"{self.settings_dict['NAME']}.wal-lock"):
                connection.execute("PRAGMA journal_mode=WAL")
        return connection

    def set_autocommit(
        self, autocommit: bool, force_begin_transaction_with_broken_autocommit: bool = False
    ) -> None:
        """Django begins a transaction by turning this off."""
        if not autocommit:
            self._queue()
        try:
            super().set_autocommit(autocommit, force_begin_transaction_with_broken_autocommit)
        except BaseException:
            self._let_go()
            raise

    def _start_transaction_under_autocommit(self) -> None:
        self._insist(super()._start_transaction_under_autocommit)  # type: ignore[misc]

    def _execute_in_turn(self, execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        """A write outside a transaction waits as a transaction does, or it would always be last."""
        if self._writing or not sql.startswith(("INSERT", "UPDATE", "DELETE")):
            return execute(sql, *rest)
        self._queue()
        try:
            return self._insist(lambda: execute(sql, *rest))
        finally:
            self._let_go()

    def _queue(self) -> None:
        if not self._writing and not _writer.acquire(timeout=BUSY_SECONDS):
            raise OperationalError("database is locked")
        self._writing = True

    def _insist(self, write: Callable[[], Any]) -> Any:
        """Tries every millisecond. SQLite would soon try only every 100, and a busy worker wins."""
        give_up = time.monotonic() + BUSY_SECONDS
        self.connection.execute("PRAGMA busy_timeout=1")
        try:
            while True:
                try:
                    return write()
                except OperationalError as error:
                    if "locked" not in str(error) or time.monotonic() > give_up:
                        raise
        finally:
            self.connection.execute(f"PRAGMA busy_timeout={1000 * BUSY_SECONDS}")

    def commit(self) -> None:
        super().commit()
        self._let_go()

    def rollback(self) -> None:
        try:
            super().rollback()
        finally:
            self._let_go()

    def close(self) -> None:
        try:
            super().close()
        finally:
            self._let_go()

    def _let_go(self) -> None:
        if self._writing:
            self._writing = False
            _writer.release()
