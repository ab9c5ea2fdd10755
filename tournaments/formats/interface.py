"""What a format is told, and what it is asked.

A player is a number: their place in the draw, from 0. Every list of players is in that order.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

from tournaments.formats import matches
from tournaments.formats.history import Outcome, Pairing, Player, Points, Table
from tournaments.formats.seating import balanced
from tournaments.formats.standings import Standing

MAX_PLAYERS = 512


@dataclass(frozen=True)
class Format(ABC):
    """A format, with the terms of one tournament. It keeps no state and draws no chance."""

    games: int = 1
    """The games in a match."""
    table_size: int = 2
    """The most players at a table."""
    seatable: Collection[int] = range(2, MAX_PLAYERS + 1)
    """The numbers of players that the game can seat."""

    name: ClassVar[str]
    label: ClassVar[str]
    bye_points: ClassVar[Fraction] = Fraction(1)
    scheduled: ClassVar[bool] = True
    """Whether the draw and the results fix every table, so that verifying can work them out."""
    takes_rounds: ClassVar[bool] = False
    """Whether the organiser may choose the number of rounds."""
    takes_tables: ClassVar[bool] = False
    """Whether `table_size` may be more than two."""
    eliminates: ClassVar[bool] = False
    """Whether a loser is out. A match then needs a winner, and stops when it has one."""

    @property
    @abstractmethod
    def sizes(self) -> range:
        """The numbers of players with which it can start."""

    @abstractmethod
    def round_count(self, players: int, wanted: int | None = None) -> int:
        """The rounds that it has if it starts with that many players."""

    @abstractmethod
    def tables(self, players: Sequence[Player], pairings: Sequence[Pairing]) -> list[Table] | None:
        """The tables of the round after these pairings, or None if no pairing is left.

        They come as `seated` gives them.
        """

    @abstractmethod
    def standings(self, players: Sequence[Player], pairings: Sequence[Pairing]) -> list[Standing]:
        """Best first. It needs every pairing so far, the undecided ones too."""

    def seated(self, groups: Sequence[Table], earlier: Sequence[Pairing]) -> list[Table]:
        """Puts a round's groups in the order of their tables, and each in the order of its seats.

        This decides the dice, so it follows from the record alone.
        """
        return balanced(groups, earlier)

    def struck_out(self, players: Sequence[Player], pairings: Sequence[Pairing]) -> set[int]:
        """The players whose pairings are shown, but count for nobody."""
        return set()

    def takes_latecomers(self, paired: int, rounds: int) -> bool:
        """Whether one can still join when that many of the rounds have been paired."""
        return False

    def seats(self, table: Table, game: int, absent: Collection[int] = ()) -> Table:
        """Who sits where in a pairing's game, counting from 1."""
        return matches.seats(table, game, absent)

    def points(
        self,
        table: Table,
        outcomes: Sequence[Outcome],
        absent: Collection[int] = (),
        *,
        closed: bool = False,
    ) -> Points | None:
        """A pairing's points in the table's order, or None if it needs another game.

        `outcomes` are its games, which must all be over, and `absent` are the players who have
        withdrawn. A `closed` pairing can have no more games, so it always gets points.
        """
        if len(table) == 1:
            return (self.bye_points,)
        if len(table) > 2:
            return matches.table_points(table, outcomes, absent, self.seatable, closed=closed)
        score = matches.knockout_points if self.eliminates else matches.match_points
        return score(table, outcomes, absent, self.games, closed=closed)
