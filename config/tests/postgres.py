"""A PostgreSQL server of our own on loopback, for CI and for tests that restart one."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

PROGRAMS = max(Path("/usr/lib/postgresql").glob("*/bin"), default=None)
# PostgreSQL refuses to run as root.
OWNER = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Cluster:
    def __init__(self, folder):
        self.folder = Path(folder)

    @classmethod
    def create(cls):
        cluster, port = cls(tempfile.mkdtemp(prefix="parlour-postgres-")), free_port()
        if OWNER:
            shutil.chown(cluster.folder, OWNER)
        cluster._run(
            "initdb", "-U", "parlour", "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8", "-N"
        )
        with (cluster.folder / "data/postgresql.conf").open("a") as conf:
            conf.write(f"port = {port}\nlisten_addresses = '127.0.0.1'\n")
            conf.write("unix_socket_directories = ''\nmax_connections = 300\n")
        cluster.url = f"postgres://parlour@127.0.0.1:{port}/postgres"
        cluster.start()
        return cluster

    def start(self):
        self._run("pg_ctl", "start", "-w", "-l", "log")

    def stop(self, mode="fast"):
        self._run("pg_ctl", "stop", "-w", "-m", mode)

    @contextmanager
    def frozen(self):
        first = int((self.folder / "data/postmaster.pid").read_text().split()[0])
        os.kill(first, signal.SIGSTOP)
        children = Path(f"/proc/{first}/task/{first}/children").read_text().split()
        try:
            for child in children:
                os.kill(int(child), signal.SIGSTOP)
            yield
        finally:
            for process in (*children, first):
                with suppress(ProcessLookupError):
                    os.kill(int(process), signal.SIGCONT)

    def destroy(self):
        if (self.folder / "data/postmaster.pid").exists():
            self.stop("immediate")
        shutil.rmtree(self.folder)

    def _run(self, program, *arguments):
        command = [PROGRAMS / program, "-D", "data", *arguments]
        subprocess.run(command, cwd=self.folder, user=OWNER, check=True, stdout=subprocess.DEVNULL)


if __name__ == "__main__":
    if sys.argv[1] == "start":
        made = Cluster.create()
        print(made.folder, made.url)
    elif sys.argv[2]:
        Cluster(sys.argv[2]).destroy()
