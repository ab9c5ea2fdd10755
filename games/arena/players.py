"""The two sorts of player: a bot of the game's own, and a file."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from time import perf_counter
from typing import Any

import django
import numpy as np
import platformdirs

from games.arena.plan import BUILT_IN, CannotPlay, Plan
from games.bots import roster, search
from games.bots.bot_process import BotProcess, Fault
from games.bots.interface import Situation, at_random
from games.bots.tables import Tables
from games.rules import Action, Options, registry, wire
from games.rules.guard import place_of
from games.rules.interface import AnyGame
from games.rules.testing import Table

BUILT_IN_SECONDS = 20

Mover = Callable[[Table, Sequence[int]], tuple[Any, float]]
"""Is given the table and each seat's count of moves. Gives an action's JSON, and its seconds."""


class FilePlayer:
    def __init__(self, path: Path, seconds: float) -> None:
        # Only a file needs the API's presenters, and Django is slow to load.
        django.setup()
        self.render = import_module("games.api.unsaved").render_position
        self.process = BotProcess(path, seconds)

    @contextmanager
    def seated(self, seat: int, seed: int) -> Iterator[Mover]:
        def move(table: Table, moves: Sequence[int]) -> tuple[Any, float]:
            seq = len(table.log) - 1
            return self.process.choose(self.render(table.match, table.options, moves, seq, seat))

        with self.process.game(seed):
            yield move


class BuiltInPlayer:
    def __init__(self, name: str, game: AnyGame, options: Options, steps: int) -> None:
        self.name = "search" if name == "expert" and not roster.has_own_expert(game.kind) else name
        self.steps = steps
        if self.name == "search" and not search.suits(game):
            raise CannotPlay(
                f"{game.name} has no player `{name}`: the search needs a `disguise`, "
                "or views that equal the state."
            )
        # By the digest of the game's code, so that an edit never meets a stale table.
        digest = registry.digest(game.kind, game.version)
        self.tables = Tables(platformdirs.user_cache_path("parlour") / "tables" / digest)
        if self.name == "expert" and (recipe := roster.recipe_for(game.kind, options)):
            try:
                self.tables.build(recipe)
            except OSError as error:
                raise CannotPlay(f"Cannot keep the expert's table: {error}") from None

    @contextmanager
    def seated(self, seat: int, seed: int) -> Iterator[Mover]:
        rng = np.random.default_rng(seed)

        def move(table: Table, moves: Sequence[int]) -> tuple[Any, float]:
            situation, began = Situation.of(table.match, table.options, seat), perf_counter()
            try:
                asked = (table, situation, rng)
                action = table.match.guard.run(self.choose, *asked, seconds=BUILT_IN_SECONDS)
                return wire.dump(action), perf_counter() - began
            except Exception as error:
                raise Fault(f"It raised {error!r} in {place_of(error)}") from None

        yield move

    def choose(self, table: Table, situation: Situation, rng: np.random.Generator) -> Action:
        if self.name == "random":
            return at_random(situation, rng)
        asked = (table.match, table.options, situation.seat, rng)
        if self.name == "search" and (question := search.pose(*asked)):
            # Only its steps limit it, or a seed would not repeat.
            return search.answer(question, roster.bots_of(table.game.kind), self.steps, math.inf)
        # As on a server, a search that would see a secret gives way to `easy`.
        level = "expert" if self.name == "expert" else "easy"
        return roster.choose(table.game.kind, level, situation, self.tables, rng)


def players_of(plan: Plan, game: AnyGame, options: Options) -> list[BuiltInPlayer | FilePlayer]:
    return [
        BuiltInPlayer(name, game, options, plan.steps)
        if name in BUILT_IN
        else FilePlayer(Path(name), plan.seconds)
        for name in plan.players
    ]
