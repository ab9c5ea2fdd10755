"""What the soak does to the database. It touches only processes that the soak started."""

import os
import signal
import sqlite3
import subprocess
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any

from config.tests.postgres import OWNER
from config.tests.servers import eventually


def freeze(site: Any, postgres: Any, seconds: float) -> None:
    """Stops every process of PostgreSQL with SIGSTOP, or holds SQLite's write lock."""
    with ExitStack() as thaw:
        if postgres:
            # Twice, for a backend that was forked between the listing and its parent's stop.
            for _ in range(2):
                for pid in _processes_of(postgres):
                    thaw.callback(_signal, pid, signal.SIGCONT)
                    _signal(pid, signal.SIGSTOP)
        else:
            file = site.folder / "data/parlour.sqlite3"
            thaw.enter_context(closing(sqlite3.connect(file, 60))).execute("BEGIN IMMEDIATE")
        time.sleep(seconds)


def fill_disk(servers: list[Any], postgres: Any, seconds: float) -> None:
    """No disk is filled: the processes that write the database get a file size limit of 0.

    Every write to a file then fails, with EFBIG where a full disk gives ENOSPC. On SQLite they are
    the servers and workers, which must carry on afterwards. PostgreSQL panics when it cannot write
    its log, as on a full disk, and is started again.
    """
    if postgres:
        _limit_files(_processes_of(postgres), "0", OWNER)
        time.sleep(seconds)
        with suppress(subprocess.CalledProcessError):  # It has usually gone by itself.
            postgres.stop("immediate")
        eventually(lambda: not _processes_of(postgres))
        postgres.start()
        return

    def writers() -> list[int]:
        return [pid for server in servers for pid in (server.process.pid, *server.children())]

    _limit_files(writers(), "0")
    time.sleep(seconds)
    _limit_files(writers(), "unlimited")


def _processes_of(postgres: Any) -> list[int]:
    try:
        pid = (postgres.folder / "data/postmaster.pid").read_text().split()[0]
        return [int(pid), *map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split())]
    except OSError:
        return []


def _signal(pid: int, number: int) -> None:
    with suppress(ProcessLookupError):
        os.kill(pid, number)


def _limit_files(pids: list[int], size: str, owner: str | None = None) -> None:
    for pid in pids:
        # With the ids that the process was started with: only they may change its limits.
        command = ["prlimit", f"--pid={pid}", f"--fsize={size}:"]
        done = subprocess.run(command, user=owner, capture_output=True, text=True)
        if done.returncode and Path(f"/proc/{pid}").exists():
            raise RuntimeError(done.stderr)
