import errno
import socket
from contextlib import suppress
from typing import Any

import uvicorn
from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from games.rules import sources
from web.workshop import children, views


class Command(BaseCommand):
    help = (
        "Serves the workshop, where you see and play every seat of a game while you edit it. "
        "It listens only on this machine, and uses no database and no account."
    )
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "game",
            nargs="?",
            default=".",
            help="a game's folder, its one file, or an installed kind (default: this folder)",
        )
        parser.add_argument("--port", type=int, help="in place of PORT; 0 picks a free one")
        parser.add_argument("--seed", type=int, help="open the game of this seed in check_game")

    def handle(
        self, *args: Any, game: str, port: int | None, seed: int | None, **options: Any
    ) -> None:
        try:
            source = sources.find(game, settings.PARLOUR_GAMES)
        except sources.NotFound as error:
            raise CommandError(str(error)) from None
        with _listen(settings.PORT if port is None else port) as listener:
            children.prepare()
            query = "" if seed is None else f"?sample={seed}"
            url = f"http://127.0.0.1:{listener.getsockname()[1]}/workshop{query}"
            self.stdout.write(f"The workshop is running at {url}")
            self.stdout.write(f"  It follows your edits to {source.code}. Ctrl+C stops it.")
            self.stdout.flush()
            config = uvicorn.Config(
                views.application(source), ws="none", log_level="warning", proxy_headers=False
            )
            with suppress(KeyboardInterrupt):
                uvicorn.Server(config).run([listener])


def _listen(port: int) -> socket.socket:
    """On loopback whatever HOST says, since the workshop has no accounts and writes files."""
    try:
        return socket.create_server(("127.0.0.1", port))
    except (OSError, OverflowError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise CommandError(
                f"Port {port} is already in use. Try another, with --port."
            ) from None
        raise CommandError(f"Cannot listen on port {port}: {error}") from None
