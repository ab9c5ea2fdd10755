import errno
import socket
import sys
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from server.ops import checks
from server.ops.database import database_name, migrate
from server.play import running


class Command(BaseCommand):
    help = "Migrates the database, and serves Parlour at HOST:PORT with a worker beside it."

    def add_arguments(self, parser: CommandParser) -> None:
        how = parser.add_mutually_exclusive_group()
        how.add_argument("--reload", action="store_true", help="restart when the code changes")
        how.add_argument("--workers", type=int, default=1, help="server processes (default: 1)")

    def handle(self, *args: Any, reload: bool, workers: int, **options: Any) -> None:
        if workers < 1:
            raise CommandError("--workers must be 1 or more.")
        # The port comes first, so that a second copy fails before it touches the database.
        with _listen(settings.HOST, settings.PORT) as listener:
            self._announce(listener, missing_rules=migrate())
            running.run(listener, reload=reload, workers=workers)

    def _announce(self, listener: socket.socket, missing_rules: list[tuple[str, int]]) -> None:
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.HOST, settings.HOST)
        url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        self.stdout.write(f"Parlour is running at {url}")
        if settings.PUBLIC_URL:
            self.stdout.write(f"  Public    {settings.PUBLIC_URL}")
        self.stdout.write(f"  API docs  {url}/api/docs")
        self.stdout.write(f"  Data      {settings.DATA_DIR}")
        self.stdout.write(f"  Database  {database_name()}")
        for warning in checks.at_start(missing_rules):
            self.stderr.write(f"Warning: {warning.msg} {warning.hint}")
        sys.stdout.flush()


def _listen(host: str, port: int) -> socket.socket:
    try:
        return running.listen(host, port)
    except (OSError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise CommandError(f"Port {port} is already in use. Set PORT to another.") from None
        raise CommandError(f"Cannot listen on HOST {host!r}, PORT {port}: {error}") from None
