import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from core.db.postgres import pooling
from games.services import mishaps

ADVISORY_LOCK = 0x7061726C


def migrate() -> list[tuple[str, int]]:
    """Brings the database up to date, and gives the rules that stored games miss.

    Servers that start together take turns.
    """
    _require_writable()
    try:
        with _alone():
            call_command("migrate", interactive=False, verbosity=0)
            return mishaps.stop_or_restart_clocks()
    except DatabaseError as error:
        problem = " ".join(str(error).split())
        raise CommandError(f"Cannot use {database_name()}: {problem}") from None


def migrate_if_behind() -> None:
    with suppress(DatabaseError, OSError):  # `migrate` meets it too, and says it in one line.
        executor = MigrationExecutor(connection)
        if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
            return
    migrate()


def _require_writable() -> None:
    places = [settings.DATA_DIR]
    if connection.vendor == "sqlite":
        file = Path(connection.settings_dict["NAME"])
        places += [file.parent, *(Path(f"{file}{end}") for end in ("", "-wal", ".migrate-lock"))]
    for place in places:
        if place.exists() and not os.access(place, os.W_OK):
            raise CommandError(
                f"Cannot write to {place}. Let this user write there, or set PARLOUR_DATA_DIR."
            )


def database_name() -> str:
    config = connection.settings_dict
    if connection.vendor == "sqlite":
        return str(config["NAME"])
    return f"the PostgreSQL database {config['NAME']} on {config['HOST'] or 'this machine'}"


@contextmanager
def _alone() -> Iterator[None]:
    try:
        if connection.vendor == "sqlite":
            with FileLock(f"{connection.settings_dict['NAME']}.migrate-lock"):
                yield
        else:
            with connection.wrap_database_errors:
                if pooling.shares_sessions(connection.get_connection_params()):
                    raise DatabaseError(pooling.ADVICE)
            connection.cursor().execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
            yield
    finally:
        # Closing also lets go of the advisory lock.
        connection.close()
