from functools import partial
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from rich.progress import Progress, TaskID

from games.bots import roster
from games.services.advice import tables


class Command(BaseCommand):
    help = "Builds the expert bots' tables now, instead of when a game first needs them."

    def handle(self, *args: Any, **options: Any) -> None:
        recipes, built = roster.usual_recipes(), 0
        with Progress(disable=not options["verbosity"]) as progress:

            def show(task: TaskID, done: float) -> None:
                progress.update(task, completed=done)

            for recipe in recipes:
                task = progress.add_task(str(recipe), total=1)
                try:
                    built += tables().build(recipe, partial(show, task))
                except OSError as error:
                    raise CommandError(f"Cannot write to {tables().folder}: {error}") from None
                show(task, 1)
        self.stdout.write(f"Built {built} tables. All {len(recipes)} are in {tables().folder}.")
