from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from games import translations
from games.rules import conformance, registry
from games.rules.samples import Nonconforming


class Command(BaseCommand):
    help = "Runs the conformance suite on the registered games."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("kinds", nargs="*", metavar="kind", help="default: every kind")

    def handle(self, *args: Any, kinds: list[str], **options: Any) -> None:
        try:
            games = [registry.get(kind) for kind in kinds] or registry.every_version()
        except registry.UnknownGame as error:
            raise CommandError(str(error)) from None
        for game in games:
            try:
                conformance.check(game)
            except Nonconforming as failure:
                raise CommandError(f"{game.kind}: {failure}") from None
            for warning in [*conformance.warnings(game), *translations.faults(game.kind)]:
                self.stderr.write(f"{game.kind}: warning: {warning}")
            self.stdout.write(f"{game.kind}, version {game.version}: conforms")
