import sqlite3
import time
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection
from django.utils import timezone

from server.ops import backups, database, recovery
from server.ops.monitoring.probes import WORKER_SILENCE
from server.ops.worker import PULSE_SECONDS


class Command(BaseCommand):
    help = "Puts a backup back, and makes it safe to play on. See docs/backups.md."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "file",
            type=Path,
            nargs="?",
            help="a SQLite backup; leave it out if the copy is in place, as after pg_restore",
        )

    def handle(self, *args: Any, file: Path | None, **options: Any) -> None:
        try:
            with database.exclusively():
                if file:
                    self._put_back(file)
                else:
                    _mark_in_place()
        except (OSError, sqlite3.Error) as error:
            raise CommandError(f"Cannot restore: {error}.") from None
        database.migrate()
        self.stdout.write("The database is restored. Start the server.")

    def _put_back(self, file: Path) -> None:
        if connection.vendor != "sqlite":
            raise CommandError(
                "This server uses PostgreSQL. Use pg_restore, and then run `parlour restore` "
                "with no file, as docs/backups.md shows."
            )
        live = Path(connection.settings_dict["NAME"]).resolve()
        if not file.is_file():
            raise CommandError(f"There is no file at {file}.")
        if live.exists() and file.samefile(live):
            raise CommandError(
                f"{file} is the live database. If you have put a copy there yourself, "
                "run `parlour restore` with no file."
            )
        if kept := backups.put_back(file, live):
            self.stdout.write(f"The database that was replaced is kept as {kept}.")


def _mark_in_place() -> None:
    nothing = CommandError(
        f"There is nothing in {database.database_name()} yet. Put the backup there first."
    )
    if connection.vendor == "sqlite":
        live = Path(connection.settings_dict["NAME"])
        if not live.exists():
            raise nothing
        with backups.unshared(live):
            pass
    if "games_game" not in connection.introspection.table_names():
        raise nothing
    database.refuse_if_newer()
    if connection.vendor != "sqlite" and _server_is_running():
        raise CommandError(backups.IN_USE)
    with connection.cursor() as cursor:
        recovery.mark(cursor, made_at=None)


def _server_is_running() -> bool:
    """Whether the pulse advances. A recent one proves nothing, since a fresh dump has one too."""
    last = recovery.last_sign_of_life()
    if last is None or timezone.now() - last > WORKER_SILENCE:
        return False
    time.sleep(PULSE_SECONDS + 1)
    return recovery.last_sign_of_life() != last
