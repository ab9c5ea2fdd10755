import sqlite3
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection
from django.template.defaultfilters import pluralize
from rich.progress import Progress

from server.ops import backups


class Command(BaseCommand):
    help = "Copies the SQLite database, consistently, while the server runs. See docs/backups.md."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="where the copy goes")
        parser.add_argument("--force", action="store_true", help="replace the file if it exists")

    def handle(self, *args: Any, file: Path, force: bool, **options: Any) -> None:
        if connection.vendor != "sqlite":
            raise CommandError(
                "This server uses PostgreSQL. Use pg_dump, and run `parlour restore` after "
                "any pg_restore, as docs/backups.md shows."
            )
        live = Path(connection.settings_dict["NAME"])
        if not live.exists():
            raise CommandError(f"There is no database at {live} yet.")
        if file.exists() and file.samefile(live):
            raise CommandError(f"{file} is the live database.")
        if file.exists() and not force:
            raise CommandError(f"{file} exists. Pass --force to replace it.")
        try:
            with Progress(disable=not options["verbosity"]) as progress:
                progress.add_task("Copying", total=None)
                games = backups.save(live, file)
        except (OSError, sqlite3.Error) as error:
            raise CommandError(
                f"Cannot write {file}: {getattr(error, 'strerror', error)}."
            ) from None
        saved = f"{games:,} game{pluralize(games)}"
        self.stdout.write(f"Saved {saved} to {file} ({file.stat().st_size:,} bytes).")
