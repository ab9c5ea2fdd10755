"""Django's PostgreSQL backend, with a health check that costs no round trip."""

import selectors

from django.db.backends.postgresql import base

# Unlike select, poll works however many streams have pushed the socket's number up.
Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)


class DatabaseWrapper(base.DatabaseWrapper):
    def is_usable(self) -> bool:
        """An idle connection has something to read only if the server has hung up on it."""
        if self.connection is None or self.connection.closed:
            return False
        with Selector() as selector:
            selector.register(self.connection.fileno(), selectors.EVENT_READ)
            return not selector.select(0)
