"""The lock that every writer to a SQLite database holds, in any process, until it has committed.

SQLite has a write lock of its own, but lets go of it before the checkpoint that follows a commit.
From 3.7.0 to 3.51.2, a write that overlaps a checkpoint can corrupt the file:
https://sqlite.org/wal.html#walresetbug. SQLite's lock also lets a busy writer starve the others.
"""

import os
import time
from io import FileIO

from filelock import lock_descriptor, unlock_descriptor

from core.db.sqlite.fair_lock import FairLock

POLL_SECONDS = 0.00025

# A file lock can only be polled for, if the wait is to have a limit. Threads queue here first,
# so that one of them polls, and so that they hand over to each other at once.
_threads = FairLock()


class WritersLock:
    """One connection's handle on the lock. The system lets go of it if the process dies."""

    def __init__(self, database: str) -> None:
        path = os.path.realpath(database)
        self._lock, self._gate = (_open(f"{path}.{name}-lock") for name in ("write", "gate"))

    def acquire(self, timeout: float) -> bool:
        give_up = time.monotonic() + timeout
        if not _threads.acquire(timeout):
            return False
        taken = False
        try:
            # Whoever waits for the lock holds the gate, so the last writer cannot cut in again.
            if _take(self._gate, give_up):
                try:
                    taken = _take(self._lock, give_up)
                finally:
                    unlock_descriptor(self._gate.fileno())
        finally:
            if not taken:
                _threads.release()
        return taken

    def release(self) -> None:
        try:
            unlock_descriptor(self._lock.fileno())
        finally:
            _threads.release()

    def close(self) -> None:
        self._lock.close()
        self._gate.close()


def _open(path: str) -> FileIO:
    # Read-only, so that a file which was made by a command run as root still opens.
    return FileIO(os.open(path, os.O_RDONLY | os.O_CREAT, 0o644))


def _take(file: FileIO, give_up: float) -> bool:
    while not lock_descriptor(file.fileno(), blocking=False):
        if time.monotonic() >= give_up:
            return False
        time.sleep(POLL_SECONDS)
    return True
