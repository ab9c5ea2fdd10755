from argparse import ArgumentTypeError
from datetime import timedelta
from typing import Any

from django.core.management.base import BaseCommand, CommandParser
from rich.progress import track

from core.jobs import tidying

BATCH = 200


def days(text: str) -> timedelta:
    if not 0 <= float(text) <= 36_500:
        raise ArgumentTypeError("must be from 0 to 36500")
    return timedelta(days=float(text))


class Command(BaseCommand):
    help = (
        "Ends and removes what has lapsed. Safe beside live play; ranked history is never removed."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--dry-run", action="store_true", help="only count")
        for name, default, meaning in [
            ("game", "30", "time out a seat that a game with no clock has awaited this long"),
            ("commitment", "7", "remove commitments that have been unused this long"),
            ("guest", "60", "remove guests who have been away this long"),
        ]:
            described = f"{meaning} (default: {default})"
            parser.add_argument(
                f"--{name}-days", type=days, default=default, help=described, metavar="N"
            )

    def handle(self, *args: Any, dry_run: bool, **options: Any) -> None:
        ages = {name: options[f"{name}_days"] for name in ("game", "commitment", "guest")}
        for chore in tidying.chores(**ages):
            keys = list(chore.find())
            if keys and not dry_run:
                starts = range(0, len(keys), BATCH)
                for start in track(starts, chore.things, disable=not options["verbosity"]):
                    chore.finish(keys[start : start + BATCH])
            self.stdout.write(
                f"{chore.things}: {len(keys)} {'to be ' if dry_run else ''}{chore.verb}"
            )
