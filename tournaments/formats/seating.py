"""Seats and table numbers. They decide the dice, so they are a public format."""

from collections import Counter
from collections.abc import Iterable, Sequence

from tournaments.formats.history import Pairing, Table


def numbered(tables: Iterable[Table]) -> list[Table]:
    """Tables go by their best draw, and byes come last."""
    return sorted(tables, key=lambda table: (len(table) == 1, min(table)))


def balanced(groups: Iterable[Table], earlier: Sequence[Pairing]) -> list[Table]:
    """Seat 0 goes to whoever had it in the fewest games. Ties and other seats go by the draw."""
    had_it = Counter(game.players[0] for pairing in earlier for game in pairing.outcomes)

    def seated(group: Table) -> Table:
        first = min(group, key=lambda player: (had_it[player], player))
        return (first, *sorted(set(group) - {first}))

    return numbered(map(seated, groups))
