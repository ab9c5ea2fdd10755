import errno
import socket
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection, connections

from accounts import services as accounts
from accounts.models import User
from server.ops import checks, reloader, worker
from server.ops.database import database_name, migrate
from server.ops.supervisor import Child, supervise
from server.play import process as play
from server.play.gateway import Gateway
from server.site import process as site


class Command(BaseCommand):
    help = "Migrates the database, and serves Parlour until it is stopped."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--host", help="the address to listen on, in place of HOST; 0.0.0.0 lets others in"
        )
        parser.add_argument("--port", help="the port, in place of PORT; 0 picks a free one")
        how = parser.add_mutually_exclusive_group()
        how.add_argument(
            "--reload", action="store_true", help="restart when Parlour's code or a game's changes"
        )
        how.add_argument(
            "--workers", type=int, default=1, help="how many play and site processes (default: 1)"
        )

    def handle(self, *args: Any, reload: bool, workers: int, **options: Any) -> None:
        if workers < 1:
            raise CommandError("--workers must be 1 or more.")
        if reload:
            reloader.run()
            return
        on_sqlite = connection.vendor == "sqlite"
        # The port comes first, so that a second copy fails before it touches the database.
        with (
            _listen(settings.HOST, settings.PORT) as port,
            _private_socket("site") as reads,
            # SQLite has one write lock. Among threads that are busy reading, a writer would hold it
            # ten times as long, waiting for Python's interpreter lock, and moves would wait too.
            _private_socket("site-writes") if on_sqlite else nullcontext(reads) as writes,
        ):
            settings.PORT = port.getsockname()[1]
            self._announce(missing_rules=migrate())
            connections.close_all()  # A forked process must not share one.
            run_play = partial(play.run, port, Gateway(reads.getsockname(), writes.getsockname()))
            sites = [Child("site", partial(site.run, reads), reads) for _ in range(workers)]
            if writes is not reads:
                sites.append(Child("site-writes", partial(site.run, writes), writes))
            # Play ends first, since its last requests need the site.
            supervise(
                [Child("play", run_play, port, play.SHUTDOWN_SECONDS + 2) for _ in range(workers)],
                [*sites, Child("worker", worker.run, seconds_to_stop=5)],
            )

    def _announce(self, missing_rules: list[tuple[str, int]]) -> None:
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.HOST, settings.HOST)
        url = f"http://{f'[{host}]' if ':' in host else host}:{settings.PORT}"
        self.stdout.write(f"Parlour is running at {url}")
        if settings.PUBLIC_URL:
            self.stdout.write(f"  Public    {settings.PUBLIC_URL}")
        self.stdout.write(f"  API docs  {url}/api/docs")
        self.stdout.write(f"  Data      {settings.DATA_DIR}")
        self.stdout.write(f"  Database  {database_name()}")
        if settings.MEMBERS_ONLY:
            members = accounts.reachable()
            guests = members.filter(kind=User.Kind.GUEST).count()
            self.stdout.write(
                f"  Members   {members.count():,} (guests: {guests:,}). "
                "Anybody else needs a link from `parlour join_link`."
            )
        for warning in checks.at_start(missing_rules):
            self.stderr.write(f"Warning: {warning.msg} {warning.hint}")
        sys.stdout.flush()


def _listen(host: str, port: int) -> socket.socket:
    try:
        return play.listen(host, port)
    except (OSError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise CommandError(
                f"Port {port} is already in use. Try another, with --port."
            ) from None
        raise CommandError(f"Cannot listen on HOST {host!r}, PORT {port}: {error}") from None


@contextmanager
def _private_socket(name: str) -> Iterator[socket.socket]:
    # A socket's path can have only about 100 bytes.
    parent = None if len(tempfile.gettempdir()) < 70 else "/tmp"
    with (
        tempfile.TemporaryDirectory(prefix="parlour-", dir=parent) as folder,
        socket.create_server(f"{folder}/{name}", family=socket.AF_UNIX, backlog=2048) as listener,
    ):
        yield listener
