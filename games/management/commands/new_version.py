from os.path import relpath
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from games import frozen_copies
from games.rules import sources


class Command(BaseCommand):
    help = (
        "Freezes a game's present rules as an earlier version, which its stored games keep. "
        "Run it before you change them."
    )
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("game", metavar="KIND", help="the game's kind, its folder or its file")

    def handle(self, *args: Any, game: str, **options: Any) -> None:
        try:
            before, copy, edited = frozen_copies.freeze(sources.find(game, settings.PARLOUR_GAMES))
        except (sources.NotFound, frozen_copies.CannotFreeze) as error:
            raise CommandError(f"{error}\nNothing was changed.") from None
        except OSError as error:
            raise CommandError(f"Cannot write the copy: {error}\nNothing was changed.") from None
        version = before.versions[0]
        self.stdout.write(
            f"Froze version {version} of {before.kind} in {relpath(copy)}. "
            "Keep it with the game.\n"
            f"Made the rest version {version + 1}, in {' and '.join(map(relpath, edited))}.\n\n"
            f"Now change the rules as you like. `parlour check_game {before.kind}` then gives "
            "their new playthrough."
        )
        if before.already_edited:
            self.stderr.write(
                "Warning: the frozen rules do not match their `playthrough`. If you had already "
                f"edited them, take that edit out of {relpath(copy)}, or the stored games of "
                f"version {version} will be held."
            )
        for file in before.shared:
            self.stderr.write(
                f"Warning: both versions import {relpath(file)}, so an edit to it changes both."
            )
