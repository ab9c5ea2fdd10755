"""Seeded random games, for the conformance checks to look at."""

import hashlib
import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from games.rules import wire
from games.rules.chance import Chance, Draw
from games.rules.engine import Match, Progress
from games.rules.interface import Action, AnyGame, IllegalAction, Options
from games.rules.wire import Json

MAX_SAMPLE_MOVES = 20_000


class Nonconforming(AssertionError):
    pass


def require(condition: object, problem: str) -> None:
    if not condition:
        raise Nonconforming(problem)


class SeededChance(Chance):
    """Chance from a seed, which remembers the labels that were drawn, and in whose moves."""

    def __init__(self, seed: object) -> None:
        super().__init__(hashlib.sha256(repr(seed).encode()).hexdigest(), [])
        self.labels: list[str] = []
        self.mover: int | None = None
        self.movers: list[int | None] = []

    def draw(self, label: str) -> Draw:
        self.labels.append(label)
        self.movers.append(self.mover)
        return super().draw(label)


class Moment(NamedTuple):
    seat: int | None
    action: Action | None
    match: Match
    events: list[Json]


def play_out(progress: Progress, chance: Chance, seed: object) -> list[Moment]:
    """Plays random legal moves to the end."""
    # Only random() is promised to repeat on every version of Python.
    number = random.Random(repr(seed)).random
    moments = [Moment(None, None, *progress)]
    while not (match := moments[-1].match).over:
        require(
            len(moments) < MAX_SAMPLE_MOVES, f"Random play goes on past {MAX_SAMPLE_MOVES} moves."
        )
        seat = match.awaited[int(number() * len(match.awaited))]
        actions = match.legal_actions(seat)
        action = actions[int(number() * len(actions))].canonical()
        if isinstance(chance, SeededChance):
            chance.mover = seat
        try:
            moments.append(Moment(seat, action, *match.play(seat, action, chance)))
        except IllegalAction as refusal:
            raise Nonconforming(f"The listed action {action} was refused: {refusal}") from None
    return moments


@dataclass
class Sample:
    """One seeded random game."""

    game: AnyGame
    options: Options
    seats: int
    seed: int

    @cached_property
    def moments(self) -> list[Moment]:
        chance = SeededChance(self.seed)
        return play_out(Match.start(self.game, self.options, self.seats, chance), chance, self.seed)

    @cached_property
    def undoable_steps(self) -> list[tuple[int, Match, Moment]]:
        """The number of each, the position before it, and the step."""
        moves = enumerate(pairwise(self.moments), 1)
        return [(move, before.match, made) for move, (before, made) in moves if made.match.trail]

    def some_live(self, how_many: int) -> list[Match]:
        """Positions spread over the game, with the first and the last among them."""
        live = [moment.match for moment in self.moments[:-1]]
        return live[:: max(1, len(live) // how_many)] + live[-1:]

    @property
    def viewers(self) -> list[int | None]:
        return [None, *range(self.seats)]


def option_sets(game: AnyGame) -> Iterator[Options]:
    """The defaults, and then each other value of each yes-or-no or multiple-choice option."""
    yield game.options()
    for name, schema in wire.json_schema(game.options).get("properties", {}).items():
        values = [False, True] if schema.get("type") == "boolean" else schema.get("enum", [])
        for value in values:
            if value != schema.get("default"):
                yield wire.parse_options(game, {name: value})


def samples(game: AnyGame, seeds: int = 2) -> list[Sample]:
    sizes = sorted({game.seats[0], game.seats[len(game.seats) // 2], game.seats[-1]})
    tables = [(options, seats) for options in option_sets(game) for seats in sizes] * seeds
    return [Sample(game, options, seats, seed) for seed, (options, seats) in enumerate(tables)]
