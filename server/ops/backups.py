"""Copies a SQLite database to a backup file, and back. See docs/backups.md."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from itertools import count
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.utils import timezone

from server.ops import recovery
from server.ops.database import unknown_migrations

IN_USE = "A server or a worker is using the database. Stop it, and try again."
DAMAGED_CODES = (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT)


def save(live: Path, file: Path) -> int:
    """Writes a marked copy of the live database, and gives the number of games in it."""
    with closing(sqlite3.connect(live)) as source, _draft_of(file) as draft:
        _copy(source, draft, made_at=timezone.now())
        with closing(sqlite3.connect(draft)) as copy:
            games: int = copy.execute("SELECT count(*) FROM games_game").fetchone()[0]
    return games


def put_back(file: Path, live: Path) -> Path | None:
    """Replaces the live database, and gives the name under which the old one is kept, if any.

    Whenever this is killed, the live database is either as it was, or the whole marked copy.
    """
    # One name, so that a restore which was killed leaves at most one draft behind.
    folder = Path(f"{live}.restoring")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(0o700)
    try:
        draft = _checked_copy(file, folder / "restored")
        if live.exists() and live.stat().st_size:
            kept = _path_for_replaced(live)
            _replace(live, draft, kept)
            return kept
        _move_in(draft, live)
        return None
    finally:
        shutil.rmtree(folder)


@contextmanager
def unshared(live: Path) -> Iterator[sqlite3.Connection]:
    """The only connection to the database. SQLite refuses it while any other is open."""
    with closing(sqlite3.connect(live, timeout=1, isolation_level=None)) as database:
        try:
            database.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname.startswith("SQLITE_BUSY"):
                raise CommandError(IN_USE) from None
            raise
        yield database


def _replace(live: Path, draft: Path, kept: Path) -> None:
    old = draft.with_name("replaced")
    try:
        with unshared(live) as database, closing(sqlite3.connect(draft)) as source:
            _copy(database, old, made_at=timezone.now())
            old.replace(kept)
            # Through SQLite, so that it is one transaction, which no other process can come into.
            source.backup(database)
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF not in DAMAGED_CODES:
            raise
        # SQLite cannot read the live database, so its files are kept as they are.
        for end in ("", "-wal"):
            if os.path.exists(f"{live}{end}"):
                shutil.copy(f"{live}{end}", f"{kept}{end}")
        _move_in(draft, live)


def _move_in(draft: Path, live: Path) -> None:
    for end in ("-wal", "-shm", "-journal"):
        Path(f"{live}{end}").unlink(missing_ok=True)
    draft.replace(live)


def _checked_copy(file: Path, draft: Path) -> Path:
    # A file with no log beside it is opened as immutable, which works in a read-only folder too.
    how = "mode=ro" if os.path.exists(f"{file}-wal") else "immutable=1"
    try:
        with closing(sqlite3.connect(f"{file.resolve().as_uri()}?{how}", uri=True)) as source:
            _require_valid_backup(source, file)
            _copy(source, draft, made_at=None)
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_NOTADB:
            raise CommandError(f"{file} is not a Parlour database.") from None
        if error.sqlite_errorcode & 0xFF in DAMAGED_CODES:
            raise CommandError(f"{file} is damaged: {error}. Try another backup.") from None
        raise
    return draft


def _require_valid_backup(source: sqlite3.Connection, file: Path) -> None:
    tables = {name for (name,) in source.execute("SELECT name FROM sqlite_master")}
    if not {"django_migrations", "games_game", "accounts_user"} <= tables:
        raise CommandError(f"{file} is not a Parlour database.")
    if (verdict := source.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
        raise CommandError(f"{file} is damaged: {' '.join(verdict.split())}. Try another backup.")
    if unknown := unknown_migrations(source.execute("SELECT app, name FROM django_migrations")):
        raise CommandError(
            f"{file} is newer than Parlour {settings.VERSION}: a later release applied "
            f"{unknown[0]} to it. Install that release, or choose a backup from before the upgrade."
        )


def _copy(source: sqlite3.Connection, file: Path, *, made_at: datetime | None) -> None:
    file.touch(0o600)
    with closing(sqlite3.connect(file, isolation_level=None)) as copy:
        # In one step, because a copy made in parts starts over at every write.
        source.backup(copy)
        # Out of WAL mode the copy is one file, and `drop_foreign_wal` can tell it from a live one.
        copy.execute("PRAGMA journal_mode=DELETE")
        recovery.mark(copy, made_at)


@contextmanager
def _draft_of(file: Path) -> Iterator[Path]:
    """Yields a temporary path that then replaces the file, so no failure leaves half a file."""
    with tempfile.TemporaryDirectory(dir=file.parent) as folder:
        yield (draft := Path(folder, "draft"))
        draft.replace(file)


def _path_for_replaced(live: Path) -> Path:
    names = (Path(f"{live}.replaced-{number}") for number in count(1))
    return next(name for name in names if not name.exists())
