import asyncio
import os
import sys
from contextlib import aclosing, closing, suppress
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from games.bots.files import BadBot
from games.connect import inputs
from games.connect.client import Client
from games.connect.player import Player
from games.connect.runners import Runners

SECONDS, MAX_SECONDS = 10, 600


class Command(BaseCommand):
    """It runs with no settings, so it must use nothing of Django that reads them."""

    help = (
        "Plays a bot's file on a server, on the account whose token is in PARLOUR_TOKEN. It "
        "accepts every invite. The file runs with your rights, so run only files that you trust."
    )
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", help="a Python file with choose(game)")
        parser.add_argument("url", help="the server's address")
        parser.add_argument(
            "--join",
            action="append",
            default=[],
            metavar="TOURNAMENT",
            help="a tournament's link or id; may be repeated",
        )
        parser.add_argument(
            "--seconds",
            type=float,
            default=SECONDS,
            help="how long the file may take for a move; default: %(default)s",
        )

    def run_from_argv(self, argv: list[str]) -> None:
        # Before parsing, because an error about an argument would repeat it.
        if any(map(inputs.TOKEN.search, argv)):
            sys.exit("CommandError: Give the token in PARLOUR_TOKEN, and not as an argument.")
        super().run_from_argv(argv)

    def handle(
        self, *args: Any, file: str, url: str, join: list[str], seconds: float, **options: Any
    ) -> None:
        if not 0 < seconds <= MAX_SECONDS:
            raise CommandError(f"--seconds must be above 0, and at most {MAX_SECONDS}.")
        # Taken out, so that the bot's process does not inherit it.
        typed_token = os.environ.pop("PARLOUR_TOKEN", "")
        path = Path(os.path.expanduser(file.strip()))
        try:
            with suppress(KeyboardInterrupt), closing(Runners(path, seconds)) as runners:
                origin = inputs.origin_of(url)
                tournaments = [key for typed in join for key in inputs.tournaments_in(typed)]
                client = Client(origin, inputs.token_of(typed_token), self._say)
                asyncio.run(self._play(client, runners, list(dict.fromkeys(tournaments))))
        except (BadBot, inputs.CannotPlay) as error:
            raise CommandError(_safe(str(error))) from None

    async def _play(self, client: Client, runners: Runners, tournaments: list[str]) -> None:
        async with aclosing(client):
            await Player(client, runners, self._say).run(tournaments)

    def _say(self, line: str) -> None:
        self.stdout.write(_safe(line))
        self.stdout.flush()


def _safe(line: str) -> str:
    """One line with no token and no control character, whatever a server or a bot put in it."""
    return "".join(c if c.isprintable() else " " for c in inputs.TOKEN.sub("[token]", line))
