from collections.abc import Iterator
from contextlib import contextmanager

from django.core.management import call_command
from django.db import connection
from filelock import FileLock

ADVISORY_LOCK = 0x7061726C


def migrate() -> None:
    """Brings the database up to date. Servers that start together take turns."""
    with _alone():
        call_command("migrate", interactive=False, verbosity=0)


@contextmanager
def _alone() -> Iterator[None]:
    try:
        if connection.vendor == "sqlite":
            with FileLock(f"{connection.settings_dict['NAME']}.migrate-lock"):
                yield
        else:
            connection.cursor().execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
            yield
    finally:
        # Closing also lets go of the advisory lock.
        connection.close()
