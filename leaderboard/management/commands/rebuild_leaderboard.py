from functools import partial
from typing import Any

from django.core.management.base import BaseCommand
from rich.progress import Progress

from games.rules import registry
from leaderboard.models import Result
from leaderboard.replay import rebuild


class Command(BaseCommand):
    help = "Works out every standing and rating again from the results. Safe beside live play."

    def handle(self, *args: Any, **options: Any) -> None:
        total = Result.objects.count()
        with Progress(disable=not options["verbosity"]) as progress:
            advance = partial(progress.advance, progress.add_task("Replaying", total=total))
            fixed = [rebuild(kind, advance) for kind in registry.current()]
        standings, results = map(sum, zip(*fixed, strict=True))
        self.stdout.write(
            f"Replayed {total} results. Corrected {standings} standings and {results} results."
        )
