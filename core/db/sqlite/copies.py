"""Protects a copy of a database that somebody has put in the place of the original."""

import os
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

# Bytes 18 and 19 of the header of a database that is not in WAL mode.
WITHOUT_WAL = b"\x01\x01"


def drop_foreign_wal(database: str) -> None:
    """Deletes a write-ahead log that was left by the file which this one replaced.

    SQLite would apply it to the copy, and so corrupt it. A backup is not in WAL mode, so a log
    beside one cannot be its own. Call this before the process connects: closing a database file
    drops every lock that the process has on it.
    """
    path = os.path.realpath(database)
    with suppress(OSError):  # Whatever opens the database meets it too.
        if os.path.exists(f"{path}-wal"):
            with FileLock(f"{database}.wal-lock"), Path(path).open("rb") as file:
                if file.read(20)[18:] == WITHOUT_WAL:
                    Path(f"{path}-shm").unlink(missing_ok=True)
                    Path(f"{path}-wal").unlink()
