"""What has happened in a tournament, as plain values."""

from collections.abc import Collection, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Literal, NamedTuple

Table = tuple[int, ...]
"""Players in seat order. One who sits alone has a bye."""

Points = tuple[Fraction, ...]

Status = Literal["playing", "left", "withdrawn", "removed", "banned", "out"]


class Player(NamedTuple):
    status: Status = "playing"
    """`withdrawn` is for time-outs. Only the standings of a knockout say `out`."""
    moved: bool = True
    """Whether they made a move in any game. It is read only of the `withdrawn`."""


class Outcome(NamedTuple):
    """A game that is over."""

    players: Table
    points: Points
    """By seat. Nobody has any if the game was abandoned or voided."""
    late: Collection[int] = ()
    """The players who ran out of time."""
    voided: bool = False


class Pairing(NamedTuple):
    """One table of one round."""

    round: int
    players: Table
    points: Points | None = None
    """In the order of `players`, or None until it is decided."""
    outcomes: Sequence[Outcome] = ()
    """Its games that are over. A bye and a forfeit have none."""

    @property
    def present(self) -> Table:
        """Those who sat down to a game."""
        return self.outcomes[0].players if self.outcomes else ()


def rounds_paired(pairings: Sequence[Pairing]) -> int:
    return max((pairing.round for pairing in pairings), default=0)


def exact(points: Sequence[float]) -> Points:
    """Points that were stored as floats, as the fractions that they stand for."""
    return tuple(map(_fraction, points))


@lru_cache(maxsize=1024)
def _fraction(points: float) -> Fraction:
    # A share is a count of halves over a count of rivals, so its denominator is small.
    return Fraction(points).limit_denominator(10_000)
