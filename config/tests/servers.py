"""Real server processes, on loopback, with a database of their own."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
import uuid
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import psycopg

MANAGE = [sys.executable, str(Path(__file__).parents[2] / "manage.py")]


def eventually(probe, seconds=20):
    """The first truthy answer of `probe`. The limit only turns a hang into a failure."""
    give_up = time.monotonic() + seconds
    while not (answer := probe()):
        assert time.monotonic() < give_up, f"{probe} never came true"
        time.sleep(0.03)
    return answer


def has_ended(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] == "Z"
    except OSError:
        return True


class Process:
    def __init__(self, command, env, log):
        self.log = log
        with log.open("w") as out:
            self.process = subprocess.Popen(
                command, env=env, stdout=out, stderr=out, start_new_session=True
            )

    @property
    def output(self):
        return self.log.read_text()

    @property
    def url(self):
        def announced():
            assert self.process.poll() is None, self.output
            return re.search(r"running at (\S+)\n", self.output)

        return eventually(announced, 60)[1]

    @property
    def port(self):
        return str(urlsplit(self.url).port)

    def children(self, name=""):
        """The ids of the live processes that it started, or of those called `parlour NAME`."""
        found = []
        for listed in Path(f"/proc/{self.process.pid}/task").glob("*/children"):
            # Threads and processes may end while we look.
            with suppress(OSError):
                for pid in listed.read_text().split():
                    title = Path(f"/proc/{pid}/cmdline").read_text()
                    if title and (not name or title.strip("\0 ") == f"parlour {name}"):
                        found.append(int(pid))
        return found

    def child(self, name):
        return eventually(lambda: self.url and self.children(name))[0]

    def kill(self):
        if self.process.returncode is not None:
            return  # Once reaped, its id may belong to another process.
        children = self.children()
        for pid in (self.process.pid, *children):
            with suppress(ProcessLookupError):
                os.killpg(pid, signal.SIGKILL)
        self.process.wait()
        eventually(lambda: all(map(has_ended, children)))


class Site:
    """One installation: a data folder, a database, and any number of processes on them."""

    def __init__(self, folder, postgres=None, template=None):
        """`template` gives a migrated site, whose database spares a first server the migrations."""
        self.template = template
        self.folder, self.processes, self.manage = folder, [], MANAGE
        self.env = {
            **os.environ,
            "PARLOUR_DATA_DIR": str(folder / "data"),
            "PORT": "0",
            "TMPDIR": str(folder),
        }
        self.postgres = self.env.pop("DATABASE_URL", "") if postgres is None else postgres
        self.env["DATABASE_URL"], self.database = "", f"site_{uuid.uuid4().hex}"
        if self.postgres:
            self._administer(f"CREATE DATABASE {self.database}")
            self.env["DATABASE_URL"] = urlsplit(self.postgres)._replace(path=self.database).geturl()

    def spawn(self, *arguments, **env):
        return self.start([*self.manage, *arguments], **env)

    def start(self, command, **env):
        self.template = None
        log = self.folder / f"process-{len(self.processes)}.log"
        self.processes.append(Process(command, self.env | env, log))
        return self.processes[-1]

    def serve(self, *arguments, **env):
        if self.template:
            self._copy_database(self.template())
        return self.spawn("serve", *arguments, **env)

    def run(self, *arguments, **env):
        self.template = None
        return subprocess.run(
            [*self.manage, *arguments],
            env=self.env | env,
            capture_output=True,
            text=True,
            timeout=120,
        )

    def close(self):
        for process in self.processes:
            process.kill()
        if self.postgres:
            self._administer(f"DROP DATABASE {self.database} WITH (FORCE)")

    def _copy_database(self, other):
        if self.postgres:
            self._administer(f"DROP DATABASE {self.database}")
            self._administer(f"CREATE DATABASE {self.database} TEMPLATE {other.database}")
        else:
            (self.folder / "data").mkdir(0o700, exist_ok=True)
            shutil.copy(other.folder / "data/parlour.sqlite3", self.folder / "data")

    def _administer(self, statement):
        with psycopg.connect(self.postgres, autocommit=True) as connection:
            connection.execute(statement)
