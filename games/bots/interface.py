"""What a game's bots provide."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from games.rules import Action
from games.rules.engine import Match

Floats = NDArray[np.float64]
Report = Callable[[float], None]
"""Is told how much of a long job is done, from 0 to 1."""


class Situation(NamedTuple):
    """All that a bot is told."""

    options: Any
    seat: int
    view: Any
    legal_actions: list[Action]

    @classmethod
    def of(cls, match: Match, options: object, seat: int) -> "Situation":
        return cls(options, seat, match.view(seat), match.legal_actions(seat))


class Advice(NamedTuple):
    action: Action
    value: float | None = None


Strategy = Callable[[Situation, np.random.Generator], Action]


class Solution(Protocol):
    """Exact values, for a game that is solved."""

    def table_name(self, options: Any) -> str | None:
        """None if the game is not solved for these options."""

    def solve(self, name: str, report: Report) -> Floats: ...

    def value(self, table: Floats, situation: Situation) -> float:
        """What the seat can expect from here, with best play."""

    def worth(self, table: Floats, situation: Situation) -> dict[Action, float]:
        """The same after each action that is a real choice. Of equals, the first is preferred."""


@dataclass(frozen=True)
class Bots:
    easy: Strategy
    solution: Solution | None = None
    estimate: Strategy | None = None
    """How the expert plays where there is no solution."""
    unit: str = ""
    """What the solution's values measure: "chance_to_win", or "points" that no rival affects."""
    choices: Callable[[Situation], Iterable[Action]] | None = None
    """Every action that the search should consider, where `legal_actions` lists only a template."""


def at_random(situation: Situation, rng: np.random.Generator) -> Action:
    return situation.legal_actions[rng.integers(len(situation.legal_actions))].canonical()
