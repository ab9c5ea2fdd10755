"""Imagined games. They call the rules directly, to skip the checks and the log of a `Match`."""

import random
import time
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import TypeVar

import numpy as np

from games.bots.interface import Bots, Situation, at_random
from games.bots.search.questions import Question
from games.rules import Action, Chance, Options
from games.rules.chance import Draw
from games.rules.engine import MAX_LISTED, Match

T = TypeVar("T")

HORIZON = 400
"""A game that is imagined for this many moves is judged as it stands."""


class Spent(Exception):
    """The budget has run out."""


class Budget:
    """The steps and the CPU time that one decision may take."""

    def __init__(self, steps: int, seconds: float) -> None:
        self.steps, self.seconds = steps, seconds
        self._taken, self._began = 0, time.process_time()

    def take(self, steps: int) -> None:
        # Reading the clock costs as much as a quick step does.
        checks_time = self._taken % 16 < steps
        if self._taken + steps > self.steps or (checks_time and self._elapsed >= self.seconds):
            raise Spent
        self._taken += steps

    @property
    def share_used(self) -> float:
        return max(self._taken / self.steps, self._elapsed / self.seconds)

    @property
    def _elapsed(self) -> float:
        return time.process_time() - self._began


class Luck(Chance):
    """Quick chance that needs no proof. As in a real game, a label always gives the same draw."""

    def __init__(self, seed: object) -> None:
        self.seed, self.drawn = seed, False

    def draw(self, label: str) -> Draw:
        self.drawn = True
        return _QuickDraw(f"{self.seed} {label}")


class _QuickDraw(Draw):
    def __init__(self, seed: str) -> None:
        self._random = random.Random(seed).random

    def below(self, n: int) -> int:
        return int(self._random() * n)

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: self._random())


class World:
    """One way that the game might go. Playing changes it, so `fork` it to try something."""

    def __init__(self, match: Match, options: Options, mover: int, luck: Luck) -> None:
        self.game, self.options, self.luck, self._match = match.game, options, luck, match
        self.state, self.sides = match.state, match.sides
        self.mover, self.actions = self._next_to_move(mover)

    @classmethod
    def guessed(cls, question: Question, number: int) -> "World":
        """The question's position, with its secrets and its coming luck drawn by this number."""
        guess, options, seat, seed = question
        if disguise := guess.game.disguise:
            guess = guess.imagined(disguise(guess.state, seat, Luck(("secrets", seed, number))))
        return cls(guess, options, seat, Luck((seed, number)))

    def fork(self) -> "World":
        return copy(self)

    @property
    def over(self) -> bool:
        return not self.actions

    @property
    def situation(self) -> Situation:
        view = self.game.view(self.state, self.mover)
        return Situation(self.options, self.mover, view, self.actions)

    def play(self, action: Action) -> None:
        step = self.game.apply(self.state, self.mover, action, self.luck)
        self.state, ended = step.state, step.ended_early
        if step.out:
            left = (*self._match.left, *((seat,) for seat in step.out))
            self._match = match = replace(self._match, left=left)
            sides_in = {self.sides[seat] for seat in match.still_in}
            ended |= len(sides_in) <= 1 and not match.cooperative
        self.mover, self.actions = (self.mover, []) if ended else self._next_to_move(self.mover)

    def _next_to_move(self, first: int) -> tuple[int, list[Action]]:
        """A seat and its actions. Where several may move, one goes on for as long as it can."""
        still_in, seats = self._match.still_in, self._match.seats
        for step in range(seats):
            if (seat := (first + step) % seats) in still_in:
                actions = list(islice(self.game.legal_actions(self.state, seat), MAX_LISTED))
                if actions:
                    return seat, actions
        return first, []

    def scores(self) -> Sequence[int]:
        """By seat. With nobody to outrank, it is merit that counts."""
        outcome = self.game.outcome(self.state)
        if outcome.merits is not None and len(set(self.sides)) == 1:
            return outcome.merits
        return outcome.scores

    def lead(self, seat: int) -> float:
        """How far the seat's side is ahead of the others' mean. With no others, its score."""
        seats = list(zip(self.scores(), self.sides, strict=True))
        own = [score for score, side in seats if side == self.sides[seat]]
        others = [score for score, side in seats if side != self.sides[seat]]
        return sum(own) / len(own) - sum(others) / (len(others) or 1)

    def results(self) -> list[float]:
        """By seat, if it ended now: the share of the other sides that it beat, a tie as half."""
        match = replace(self._match, state=self.state, end_reason="ended_early")
        ranks = {side: each.rank for side, each in zip(self.sides, match.placings, strict=True)}
        if match.table_lost or len(ranks) == 1:
            return [float(not match.table_lost)] * match.seats
        beaten = {
            side: sum((rank < other) + (rank == other) / 2 for other in ranks.values()) - 0.5
            for side, rank in ranks.items()
        }
        return [beaten[side] / (len(ranks) - 1) for side in self.sides]


class Policy:
    """How every seat plays in an imagined game: as the game's easy bot, if it has one."""

    def __init__(self, bots: Bots, seed: int) -> None:
        self._easy, self._seed = bots.easy, seed
        self.cost = 1 if bots.easy is at_random else 2
        """In steps, for a move. An easy bot needs a view made for it, and time to think."""

    def choose(self, world: World) -> Action:
        if self._easy is at_random:
            return world.actions[int(self._random() * len(world.actions))].canonical()
        return self._easy(world.situation, self._generator).canonical()

    @cached_property
    def _random(self) -> Callable[[], float]:
        """Many times as quick as numpy is for a single number."""
        return random.Random(self._seed).random

    @cached_property
    def _generator(self) -> np.random.Generator:
        return np.random.default_rng(self._seed)
