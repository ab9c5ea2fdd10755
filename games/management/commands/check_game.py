import json
import threading
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError, connection

from games import translations
from games.models import Game
from games.replays import Hold, Verdict
from games.rules import conformance, registry
from games.rules.samples import Nonconforming
from games.services import surveys, watchdog


class Command(BaseCommand):
    help = "Runs the conformance suite on the registered games."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("kinds", nargs="*", metavar="kind", help="default: every kind")
        parser.add_argument(
            "--stored",
            action="store_true",
            help="instead, replay the database's games by the installed rules, writing nothing",
        )

    def handle(self, *args: Any, kinds: list[str], stored: bool, **options: Any) -> None:
        try:
            games = [registry.get(kind) for kind in kinds] or registry.every_version()
        except registry.UnknownGame as error:
            raise CommandError(str(error)) from None
        if stored:
            self.check_stored(kinds)
            return
        for game in games:
            try:
                conformance.check(game)
            except Nonconforming as failure:
                raise CommandError(f"{game.kind}: {failure}") from None
            for warning in [*conformance.warnings(game), *translations.faults(game.kind)]:
                self.stderr.write(f"{game.kind}: warning: {warning}")
            self.stdout.write(f"{game.kind}, version {game.version}: conforms")

    def check_stored(self, kinds: list[str]) -> None:
        name = str(connection.settings_dict["NAME"])
        if connection.vendor == "sqlite" and not Path(name).exists():
            raise CommandError(f"There is no database at {name}. Set PARLOUR_DATA_DIR.")
        watchdog.start(stop := threading.Event())
        try:
            differing = sum(map(self.report_on, kinds or surveys.stored_kinds()))
        except DatabaseError as error:
            raise CommandError(f"Cannot read the games: {' '.join(str(error).split())}") from None
        finally:
            stop.set()
        if differing:
            raise CommandError(
                "With these rules, the live games that differ would be held, and the finished ones "
                "would not verify. `parlour new_version` keeps the old rules beside the new."
            )
        self.stdout.write("No stored game would differ.")

    def report_on(self, kind: str) -> int:
        """Gives the count of games that differ."""
        found = surveys.survey(kind)
        live, finished = (
            f"{found.differing[status]:,} of {found.games[status]:,}"
            for status in (Game.Status.ACTIVE, Game.Status.FINISHED)
        )
        self.stdout.write(f"{kind}: {live} live games and {finished} finished games would differ.")
        for game, verdict in found.examples.values():
            self.stdout.write(
                f"  Game {game.pk}, version {game.rules_version}: {_how(game, verdict)}"
            )
        return found.differing.total()


def _how(game: Game, verdict: Verdict) -> str:
    if verdict.hold == Hold.MISSING:
        return "that version is not installed."
    if verdict.hold == Hold.FINGERPRINT:
        return (
            f"it replays, but its fingerprint {game.fingerprint} would be {verdict.fingerprint}, "
            "so a later move or the final scoring has changed."
        )
    if verdict.seq is None:
        return verdict.problem
    seat, action = game.log.values_list("seat", "action").get(seq=verdict.seq)
    move = f", seat {seat}'s move {json.dumps(action)}" if action else ""
    return f"the first to differ is entry {verdict.seq}{move}: {verdict.problem}"
