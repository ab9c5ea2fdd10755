import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from filelock import FileLock

from core.db.postgres import poolers
from games.services import holds
from server.ops import recovery

ADVISORY_LOCK = 0x7061726C


def migrate() -> list[tuple[str, int]]:
    """Brings the database up to date, and gives the rules that stored games miss.

    A database that was put back from a backup is made safe to play on, and a notice says so.
    Servers that start together take turns.
    """
    with exclusively():
        refuse_if_newer()
        _hide_from_other_users()
        call_command("migrate", interactive=False, verbosity=0)
        if notice := recovery.finish_if_marked():
            print(notice, file=sys.stderr, flush=True)
        return holds.stop_unchecked_games()


def migrate_if_behind() -> None:
    with suppress(DatabaseError, OSError):  # `migrate` meets it too, and says it in one line.
        refuse_if_newer()
        executor = MigrationExecutor(connection)
        behind = executor.migration_plan(executor.loader.graph.leaf_nodes())
        if not (behind or recovery.is_marked()):
            return
    migrate()


def refuse_if_newer() -> None:
    if found := newer_database():
        raise CommandError(" ".join(found))


def newer_database() -> tuple[str, str] | None:
    """The problem and what to do about it, if a later release has migrated the database."""
    unknown = unknown_migrations(MigrationRecorder(connection).applied_migrations())
    if not unknown:
        return None
    return (
        f"The database is newer than Parlour {settings.VERSION}: "
        f"a later release applied {unknown[0]} to {database_name()}.",
        "Install that release again, or restore a backup from before the upgrade.",
    )


def unknown_migrations(applied: Iterable[tuple[str, str]]) -> list[str]:
    """Those of the applied migrations, each an app and a name, that this release does not have."""
    ours = MigrationLoader(None).disk_migrations
    known = {*ours, *(old for migration in ours.values() for old in migration.replaces)}
    return sorted(f"{app}.{name}" for app, name in applied if (app, name) not in known)


@contextmanager
def exclusively() -> Iterator[None]:
    """Keeps other processes from starting, and turns trouble with the database into one line."""
    _require_writable()
    try:
        with _migration_lock():
            yield
    except DatabaseError as error:
        problem = " ".join(str(error).split())
        raise CommandError(f"Cannot use {database_name()}: {problem}") from None


def _hide_from_other_users() -> None:
    """SQLite makes its files readable by anybody, and they hold the secrets of live games."""
    if connection.vendor == "sqlite":
        for end in ("", "-wal", "-shm"):
            file = Path(f"{connection.settings_dict['NAME']}{end}")
            with suppress(OSError):  # It is not there, or is another user's to decide about.
                file.chmod(file.stat().st_mode & ~0o007)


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
def _migration_lock() -> Iterator[None]:
    try:
        if connection.vendor == "sqlite":
            with FileLock(f"{connection.settings_dict['NAME']}.migrate-lock"):
                yield
        else:
            with connection.wrap_database_errors:
                if poolers.shares_sessions(connection.get_connection_params()):
                    raise DatabaseError(poolers.ADVICE)
            connection.cursor().execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
            yield
    finally:
        # Closing also lets go of the advisory lock.
        connection.close()
