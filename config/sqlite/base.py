"""Django's SQLite backend, set up so that commits are durable and writers queue."""

import sqlite3
from typing import Any

from django.db import OperationalError
from django.db.backends.sqlite3 import base
from filelock import FileLock

from config.sqlite.turns import Turns

BUSY_SECONDS = 15

# SQLite makes a waiting writer sleep and try again, so a thread can lose the race many times.
# Queueing this process's writers on a lock hands the database over at once.
_writer = Turns()


class DatabaseWrapper(base.DatabaseWrapper):
    _writing = False

    def get_connection_params(self) -> dict[str, Any]:
        return super().get_connection_params() | {"timeout": BUSY_SECONDS}

    def get_new_connection(self, conn_params: dict[str, Any]) -> sqlite3.Connection:
        connection: sqlite3.Connection = super().get_new_connection(conn_params)
        if connection.execute("PRAGMA journal_mode").fetchone() != ("wal",):
            # Changing the journal ignores the busy timeout, so first starts take turns.
            with FileLock(f"{self.settings_dict['NAME']}.wal-lock"):
                connection.execute("PRAGMA journal_mode=WAL")
        connection.execute("PRAGMA synchronous=FULL")
        return connection

    def _start_transaction_under_autocommit(self) -> None:
        if not _writer.acquire(timeout=BUSY_SECONDS):
            raise OperationalError("database is locked")
        self._writing = True
        try:
            # SQLite ignores select_for_update; taking the write lock first does its job.
            self.cursor().execute("BEGIN IMMEDIATE")
        except BaseException:
            self._let_go()
            raise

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
