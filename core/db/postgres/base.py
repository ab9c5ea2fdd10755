"""Django's PostgreSQL backend, with watched connections and a health check that is free."""

import selectors
from types import SimpleNamespace

import psycopg
from django.db.backends.postgresql import base

from core.db.postgres.watchdog import WatchedConnection

# Unlike select, poll works however many streams have pushed the socket's number up.
Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)


class DatabaseWrapper(base.DatabaseWrapper):
    Database = SimpleNamespace(**vars(psycopg) | {"connect": WatchedConnection.open})

    def is_usable(self) -> bool:
        """An idle connection has something to read only if the server has hung up on it."""
        if self.connection is None or self.connection.closed:
            return False
        with Selector() as selector:
            selector.register(self.connection.fileno(), selectors.EVENT_READ)
            return not selector.select(0)
