"""Django's PostgreSQL backend, with a watchdog and a health check that needs no query."""

import selectors
from types import SimpleNamespace

import psycopg
from django.db.backends.postgresql import base

from core.db.postgres.watchdog import WatchedConnection

# Unlike select, poll works with file descriptors above 1023, which a busy server has.
Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)


class DatabaseWrapper(base.DatabaseWrapper):
    Database = SimpleNamespace(**vars(psycopg) | {"connect": WatchedConnection.open})

    def is_usable(self) -> bool:
        """Whether the connection is open. An idle one is readable only if the server hung up."""
        if self.connection is None or self.connection.closed:
            return False
        with Selector() as selector:
            selector.register(self.connection.fileno(), selectors.EVENT_READ)
            return not selector.select(0)
