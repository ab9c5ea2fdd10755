"""Detects a connection pooler that shares sessions between clients.

`LISTEN`, prepared statements and the migrations' lock each need a session of their own.
"""

from typing import Any

from core.db.postgres.watchdog import WatchedConnection

ADVICE = (
    "it is behind a pooler, such as PgBouncer, in transaction or statement mode. "
    "Set pool_mode = session, or point DATABASE_URL at PostgreSQL itself."
)


def shares_sessions(params: dict[str, Any]) -> bool:
    """Whether a pooler gives two clients one server process, or one client several."""
    with WatchedConnection.open(**params, autocommit=True) as one:
        first = _process_of(one)
        if first == one.info.backend_pid:
            return False  # A pooler makes up the id that it announces.
        with WatchedConnection.open(**params, autocommit=True) as other:
            # Unevenly, so that a pool which hands out its sessions in turn shows too.
            turns = [one, other, other, one, other] * 4
            return any((_process_of(link) == first) != (link is one) for link in turns)


def _process_of(link: WatchedConnection) -> Any:
    return link.execute("SELECT pg_backend_pid()", prepare=False).fetchall()[0][0]
