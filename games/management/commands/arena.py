import os
import secrets
import shlex
import sys
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import msgspec
from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from games.arena import runs
from games.arena.plan import BUILT_IN, GAMES, MAX_GAMES, MAX_SECONDS, SECONDS, CannotPlay, Plan
from games.arena.printing import print_report
from games.arena.report import report_on
from games.arena.results import Results
from games.rules import registry, sources


class Command(BaseCommand):
    help = (
        "Plays bots against each other, with no server, and reports on them and on the game. "
        "A bot's file runs with your rights, so run only files that you trust."
    )
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("kind", help="a game's kind, its folder or its file")
        parser.add_argument(
            "players",
            nargs="*",
            metavar="player",
            help=f"one for each seat: {', '.join(BUILT_IN)}, or a file with choose(game)",
        )
        parser.add_argument("--games", type=int, default=GAMES, help="default: %(default)s")
        parser.add_argument("--seed", type=int, help="repeats a run; default: a new one")
        parser.add_argument(
            "--option",
            action="append",
            default=[],
            metavar="NAME=VALUE",
            help="one of the game's options; may be repeated",
        )
        parser.add_argument(
            "--seconds",
            type=float,
            default=SECONDS,
            help="how long a file may take for a move; default: %(default)s",
        )
        parser.add_argument("--json", action="store_true", help="print the report as JSON")

    def handle(self, *args: Any, kind: str, json: bool, **given: Any) -> None:
        plan = _plan(kind, **given)
        results = _play(plan)
        if not results or not results.deals:
            raise CommandError("Stopped before the first deal had been played.", returncode=130)
        report = report_on(results)
        if json:
            self.stdout.write(msgspec.json.format(msgspec.json.encode(report)).decode())
        else:
            words = ["parlour", "arena", kind, *plan.players]
            words += [f"--option={option}" for option in given["option"]]
            words += [f"--seconds={plan.seconds:g}"] * (plan.seconds != SECONDS)
            again = f"{shlex.join(words)} --games {len(plan.players)} --seed"
            console = Console(markup=False, emoji=False, highlight=False)
            print_report(report, console, lambda seed: f"{again} {seed}")
        if results.games < plan.games:
            self.stderr.write(f"Stopped after {results.games:,} of {plan.games:,} games.")
            sys.exit(130)


def _plan(
    kind: str,
    players: list[str],
    option: list[str],
    games: int,
    seed: int | None,
    seconds: float,
    **djangos_own: Any,
) -> Plan:
    if not players:
        raise CommandError("Name one player for each seat, as in: parlour arena pig easy random")
    if not 1 <= games <= MAX_GAMES:
        raise CommandError(f"--games must be from 1 to {MAX_GAMES:,}.")
    if not 0 < seconds <= MAX_SECONDS:
        raise CommandError(f"--seconds must be above 0, and at most {MAX_SECONDS}.")
    if seed is not None and not 0 <= seed < 2**63:
        raise CommandError("--seed must be 0 or more, and below 2**63.")
    seed = secrets.randbelow(10**6) if seed is None else seed
    return Plan(_source(kind), _players(players), dict(map(_option, option)), games, seed, seconds)


def _source(kind: str) -> sources.Source:
    kind = kind.strip()
    if not os.path.exists(kind) and registry.has(kind.lower()):
        kind = kind.lower()
    try:
        return sources.find(kind, settings.PARLOUR_GAMES)
    except (sources.NotFound, OSError) as error:
        raise CommandError(str(error)) from None


def _players(typed: list[str]) -> list[str]:
    """A file that is named in two ways gets one name, so that it counts as one bot."""
    names: dict[Path, str] = {}

    def name_of(text: str) -> str:
        if text.lower() in BUILT_IN:
            return text.lower()
        if not os.path.isfile(name := os.path.normpath(os.path.expanduser(text))):
            raise CommandError(
                f"There is no file {text}. A player is a file, or one of: {', '.join(BUILT_IN)}."
            )
        return names.setdefault(Path(name).resolve(), f"./{name}" if name in BUILT_IN else name)

    return [name_of(text.strip()) for text in typed]


def _option(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise CommandError(f"--option takes NAME=VALUE, and not {text!r}.")
    return name.strip(), value.strip()


def _play(plan: Plan) -> Results | None:
    """After Ctrl+C, it gives what has been played."""
    results, console = None, Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    progress = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    task = progress.add_task("Getting ready", total=None)
    total = len(plan.deals()) * len(plan.players)
    try:
        with suppress(KeyboardInterrupt), progress, closing(runs.running(plan)) as running:
            for results in running:
                if results:
                    progress.update(task, description="Games", total=total, completed=results.games)
    except CannotPlay as error:
        raise CommandError(str(error)) from None
    return results
