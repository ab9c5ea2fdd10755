from argparse import ArgumentTypeError
from datetime import timedelta
from functools import partial
from typing import Any

from django.core.management.base import BaseCommand, CommandParser
from rich.progress import track

from server.ops import cleanup


def days(text: str) -> timedelta:
    if not 0 <= float(text) <= 36_500:
        raise ArgumentTypeError("must be from 0 to 36500")
    return timedelta(days=float(text))


class Command(BaseCommand):
    help = "Ends and removes what has lapsed. Safe beside live play; no result loses a name."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--dry-run", action="store_true", help="only count")
        for name, meaning in [
            ("game", "time out a seat that a game with no clock has awaited this long"),
            ("commitment", "remove commitments that have been unused this long"),
            ("guest", "remove guests who never played and have been away this long"),
        ]:
            default = str(cleanup.USUAL_DAYS[name])
            described = f"{meaning} (default: {default})"
            parser.add_argument(
                f"--{name}-days", type=days, default=default, help=described, metavar="N"
            )

    def handle(self, *args: Any, dry_run: bool, **options: Any) -> None:
        ages = {name: options[f"{name}_days"] for name in cleanup.USUAL_DAYS}
        progress = partial(track, disable=not options["verbosity"])
        for line in cleanup.clean(ages, dry_run=dry_run, track=progress):
            self.stdout.write(line)
