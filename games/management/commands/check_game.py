import json
import sys
import threading
from importlib import import_module
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError, connection

from games import translations
from games.arena import easy_check
from games.arena.plan import CannotPlay
from games.models import Game
from games.replays import Hold, Verdict
from games.rules import conformance, registry, sources
from games.rules.guard import place_of
from games.rules.interface import AnyGame
from games.rules.samples import Nonconforming
from games.services import surveys, watchdog


class Command(BaseCommand):
    help = "Runs the conformance suite on the registered games."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "kinds",
            nargs="*",
            metavar="kind",
            help="a game's kind, its folder or its file; default: every installed kind",
        )
        parser.add_argument(
            "--stored",
            action="store_true",
            help="instead, replay the database's games by the installed rules, writing nothing",
        )

    def handle(self, *args: Any, kinds: list[str], stored: bool, **options: Any) -> None:
        if stored:
            self.check_stored(kinds)
            return
        others = [kind for kind in kinds if not registry.has(kind)]
        try:
            found = [sources.find(other, settings.PARLOUR_GAMES) for other in others]
        except sources.NotFound as error:
            raise CommandError(str(error)) from None
        named = [registry.get(kind) for kind in kinds if kind not in others]
        for game in named if kinds else registry.every_version():
            self.check_rules(game)
            if game is registry.get(game.kind) and easy_check.applies_to(game):
                self.check_bots(game, sources.find(game.kind, settings.PARLOUR_GAMES))
        # These come last, since loading one makes it the registry's only game.
        for source in found:
            self.check_rules(game := _load(source))
            if easy_check.applies_to(game):
                self.check_bots(game, source)

    def check_rules(self, game: AnyGame) -> None:
        try:
            conformance.check(game)
        except Nonconforming as failure:
            raise CommandError(f"{game.kind}: {failure}") from None
        for warning in [*conformance.warnings(game), *translations.faults(game.kind)]:
            self.stderr.write(f"{game.kind}: warning: {warning}")
        self.stdout.write(f"{game.kind}, version {game.version}: conforms")

    def check_bots(self, game: AnyGame, source: sources.Source) -> None:
        self.stdout.write(f"{game.kind}: comparing `easy` with the search, for a minute at most")
        try:
            if warning := easy_check.warning(game, source):
                self.stderr.write(f"{game.kind}: warning: {warning}")
            else:
                self.stdout.write(f"{game.kind}: the search holds its own against `easy`")
        except easy_check.CannotTell as reason:
            self.stdout.write(f"{game.kind}: they were not compared, because {reason}")
        except CannotPlay as error:
            raise CommandError(f"{game.kind}: {error}") from None

    def check_stored(self, kinds: list[str]) -> None:
        try:
            for kind in kinds:
                registry.get(kind)
        except registry.UnknownGame as error:
            raise CommandError(f"{error} --stored takes only an installed kind.") from None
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


def _load(source: sources.Source) -> AnyGame:
    """Imports this copy of the game, even if an installed one has been imported."""
    top = source.module.partition(".")[0]
    is_parlours_own = top == registry.__name__.partition(".")[0]
    for name in [] if is_parlours_own else list(sys.modules):
        if name.partition(".")[0] == top:
            del sys.modules[name]
    sys.path.insert(0, str(source.root))
    try:
        import_module(source.module)
    except SyntaxError as error:
        raise CommandError(f"{source.path} cannot be loaded: {error}") from None
    except Exception as error:
        raise CommandError(
            f"{source.path} cannot be loaded: {error!r} in {place_of(error)}."
        ) from None
    try:
        return registry.use_only(source.module)
    except ValueError as error:
        raise CommandError(str(error)) from None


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
