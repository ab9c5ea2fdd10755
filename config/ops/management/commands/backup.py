import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection
from rich.progress import Progress


class Command(BaseCommand):
    help = "Copies the SQLite database, consistently, while the server runs. See docs/operating.md."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="where the copy goes")
        parser.add_argument("--force", action="store_true", help="replace the file if it exists")

    def handle(self, *args: Any, file: Path, force: bool, **options: Any) -> None:
        if connection.vendor != "sqlite":
            raise CommandError(
                "This server uses PostgreSQL. Use pg_dump, as docs/operating.md shows."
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
                games = _copy(live, file)
        except (OSError, sqlite3.Error) as error:
            raise CommandError(
                f"Cannot write {file}: {getattr(error, 'strerror', error)}."
            ) from None
        self.stdout.write(f"Saved {games} games to {file} ({file.stat().st_size:,} bytes).")


def _copy(live: Path, file: Path) -> int:
    """Into a private draft first, so that a failure never leaves half a backup."""
    with tempfile.TemporaryDirectory(dir=file.parent) as folder:
        draft = Path(folder, "draft")
        draft.touch(0o600)
        with closing(sqlite3.connect(live)) as source, closing(sqlite3.connect(draft)) as copy:
            # In one step: a copy made in parts starts over whenever somebody moves.
            source.backup(copy)
            games: int = copy.execute("SELECT count(*) FROM games_game").fetchone()[0]
        draft.replace(file)
    return games
