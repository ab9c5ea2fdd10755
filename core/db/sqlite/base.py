"""Django's SQLite backend, with a safe switch to WAL, and one writer at a time."""

import re
import sqlite3
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from django.db import OperationalError
from django.db.backends.sqlite3 import base
from filelock import FileLock

from core.db.sqlite.writers import WritersLock

BUSY_SECONDS = 15
OPTIONS = {
    "timeout": BUSY_SECONDS,
    # SQLite ignores select_for_update; taking the write lock first does its job.
    "transaction_mode": "IMMEDIATE",
    "init_command": "PRAGMA synchronous=FULL",
}
READ = re.compile(r"\s*(SELECT|PRAGMA|EXPLAIN)", re.IGNORECASE)


class Cursor(base.SQLiteCursorWrapper):
    """A cursor that can run its statement to the end, and give the rows afterwards."""

    _rows: Iterator[Any] | None = None

    def finish(self) -> None:
        if rows := super().fetchall():
            self._rows = iter(rows)

    def fetchone(self) -> Any:
        return next(self._rows, None) if self._rows else super().fetchone()

    def fetchmany(self, size: int | None = 1) -> list[Any]:
        return list(islice(self._rows, size)) if self._rows else super().fetchmany(size)

    def __next__(self) -> Any:
        return next(self._rows) if self._rows else super().__next__()

    def fetchall(self) -> list[Any]:
        return list(self._rows) if self._rows else super().fetchall()


class DatabaseWrapper(base.DatabaseWrapper):
    _lock: WritersLock | None = None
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

    def create_cursor(self, name: str | None = None) -> Any:
        return self.connection.cursor(factory=Cursor)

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

    def _execute_in_turn(
        self, execute: Callable[..., Any], sql: str, params: Any, many: bool, context: Any
    ) -> Any:
        """A write outside a transaction takes the lock as a transaction does."""
        cursor = context["cursor"].cursor
        cursor._rows = None
        if self._writing or READ.match(sql):
            return execute(sql, params, many, context)
        self._queue()
        try:
            result = execute(sql, params, many, context)
            # With RETURNING, a statement commits only when its last row has been fetched.
            with self.wrap_database_errors:
                cursor.finish()
            return result
        finally:
            self._let_go()

    def _queue(self) -> None:
        if self._writing:
            return
        try:
            self._lock = self._lock or WritersLock(self.settings_dict["NAME"])
            self._writing = self._lock.acquire(timeout=BUSY_SECONDS)
        except OSError as error:
            raise OperationalError(f"cannot lock the database: {error}") from error
        if not self._writing:
            raise OperationalError("database is locked")

    def commit(self) -> None:
        super().commit()
        self._let_go()

    def rollback(self) -> None:
        try:
            super().rollback()
        finally:
            self._let_go()

    def close(self) -> None:
        """SQLite checkpoints on closing only if no other connection is open, so that is safe."""
        try:
            super().close()
        finally:
            self._let_go()
            if self._lock:
                self._lock.close()
                self._lock = None

    def _let_go(self) -> None:
        if self._lock and self._writing:
            self._writing = False
            self._lock.release()
