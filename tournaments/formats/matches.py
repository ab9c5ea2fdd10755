"""How the games of one pairing are seated, and how they add up to its points."""

from collections.abc import Collection, Sequence
from fractions import Fraction

from tournaments.formats.history import Outcome, Points, Table

MAX_GAMES = 99
EXTRA_GAMES = 3
"""How long a tied knockout match plays on."""


def seats(table: Table, game: int, absent: Collection[int]) -> Table:
    """The games of a match alternate. A larger table closes up where somebody is absent."""
    present = tuple(player for player in table if player not in absent)
    return present if game % 2 else present[::-1]


def shares(places: Sequence[float]) -> Points:
    """For each seat, the share of its rivals that it placed above, with ties counting half."""
    return tuple(
        Fraction(
            2 * sum(place < other for other in places) + places.count(place) - 1,
            2 * (len(places) - 1),
        )
        for place in places
    )


def table_points(
    table: Table,
    outcomes: Sequence[Outcome],
    absent: Collection[int],
    seatable: Collection[int],
    *,
    closed: bool,
) -> Points | None:
    """A table of three or more plays one game. Whoever is absent from it scores nothing.

    The others place above the absent, and tie if too few are left to play.
    """
    if outcomes:
        won = dict(zip(outcomes[0].players, outcomes[0].points, strict=True))
    else:
        present = seats(table, 1, absent)
        if len(present) < 2 or len(present) not in seatable:
            won = dict.fromkeys(present, Fraction(1, 2))
        elif closed:
            won = {}
        else:
            return None
    if not any(won.values()):
        return (Fraction(0),) * len(table)
    missing = len(table) - len(won)
    return tuple(
        (won[player] * (len(won) - 1) + missing) / (len(table) - 1) if player in won else Fraction()
        for player in table
    )


def match_points(
    table: Table, outcomes: Sequence[Outcome], absent: Collection[int], games: int, *, closed: bool
) -> Points | None:
    """More wins takes the point, and equal wins share it. If no game scored, nobody does."""
    gone = _gone(table, outcomes, absent)
    if len(outcomes) < games and not (gone or closed):
        return None
    first, second = _tally(table, outcomes, gone, games)
    return shares([-first, -second]) if first or second else (Fraction(0), Fraction(0))


def knockout_points(
    table: Table, outcomes: Sequence[Outcome], absent: Collection[int], games: int, *, closed: bool
) -> Points | None:
    """One player takes the point, as soon as the other cannot catch up."""
    gone = _gone(table, outcomes, absent)
    first, second = _tally(table, outcomes, gone, games)
    out_of_reach = abs(first - second) > 2 * max(games - len(outcomes), 0)
    if not (out_of_reach or gone or closed or len(outcomes) >= games + EXTRA_GAMES):
        return None
    # Whoever forfeits the rest forfeits the extra games too. Last of all, the draw decides.
    halves = dict(zip(table, (first, second), strict=True))
    winner = min(table, key=lambda player: (-halves[player], player in gone, player))
    return tuple(Fraction(player == winner) for player in table)


def _gone(table: Table, outcomes: Sequence[Outcome], absent: Collection[int]) -> set[int]:
    """Those who forfeit the rest of a match."""
    late = [player for game in outcomes if not game.voided for player in game.late]
    return {*absent, *late}.intersection(table)


def _tally(table: Table, outcomes: Sequence[Outcome], gone: set[int], games: int) -> list[int]:
    """Each player's half points, from the games that were played and those that are forfeited."""
    halves = dict.fromkeys(table, 0)
    for game in outcomes:
        for player, points in zip(game.players, game.points, strict=True):
            halves[player] += int(2 * points)
    if gone:
        for player in set(table) - gone:
            halves[player] += 2 * max(games - len(outcomes), 0)
    return list(halves.values())
