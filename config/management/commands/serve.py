import errno
import socket
import sys
from contextlib import suppress
from typing import Any

import uvicorn
from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError, connection
from uvicorn.supervisors import ChangeReload

from config import environment
from config.migrating import migrate


class Command(BaseCommand):
    help = "Migrates the database, and serves Parlour at HOST:PORT."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--reload", action="store_true", help="restart when the code changes")

    def handle(self, *args: Any, reload: bool, **options: Any) -> None:
        # The port comes first, so that a second copy fails before it touches the database.
        with _listen(settings.HOST, settings.PORT) as listener:
            try:
                migrate()
            except DatabaseError as error:
                problem = " ".join(str(error).split())
                raise CommandError(f"Cannot use {_database()}: {problem}") from None
            self._announce(listener)
            with suppress(KeyboardInterrupt):
                _serve(listener, reload=reload)

    def _announce(self, listener: socket.socket) -> None:
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.HOST, settings.HOST)
        url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        self.stdout.write(f"Parlour is running at {url}")
        if settings.PUBLIC_URL:
            self.stdout.write(f"  Public    {settings.PUBLIC_URL}")
        self.stdout.write(f"  API docs  {url}/api/docs")
        self.stdout.write(f"  Data      {settings.DATA_DIR}")
        self.stdout.write(f"  Database  {_database()}")
        if len(settings.JWT_SECRET) < 32:
            self.stderr.write("Warning: JWT_SECRET is under 32 characters, and could be guessed.")
        sys.stdout.flush()


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise CommandError(f"Port {port} is already in use. Set PORT to another.") from None
        raise CommandError(f"Cannot listen on HOST {host!r}, PORT {port}: {error}") from None


def _database() -> str:
    config = connection.settings_dict
    if connection.vendor == "sqlite":
        return str(config["NAME"])
    return f"the PostgreSQL database {config['NAME']} on {config['HOST'] or 'this machine'}"


def _serve(listener: socket.socket, *, reload: bool) -> None:
    config = uvicorn.Config(
        "config.asgi:application",
        reload=reload,
        reload_dirs=[str(environment.ROOT)] if reload else None,
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=False,
        ws="none",
        timeout_keep_alive=65,
        timeout_graceful_shutdown=20,
    )
    server = uvicorn.Server(config)
    if reload:
        ChangeReload(config, target=server.run, sockets=[listener]).run()
    else:
        server.run([listener])
