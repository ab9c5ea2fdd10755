"""Who meets whom, and how they stand. Players are numbers, which rise in the order of joining."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import rustworkx

ROUND_ROBIN, SWISS = "round_robin", "swiss"
SIZES = {ROUND_ROBIN: range(2, 21), SWISS: range(4, 513)}
BYE_POINTS = {ROUND_ROBIN: 0.0, SWISS: 1.0}
NOBODY = -1
NEIGHBOURS = 16

Table = tuple[int, ...]
"""Two players in seat order, or one who has a bye."""


class Result(NamedTuple):
    players: Table
    points: Sequence[float]
    played: bool
    """Whether a game was played. False for a bye or a forfeit."""


class Standing(NamedTuple):
    rank: int
    player: int
    points: float
    tiebreak: float
    played: int


def round_count(format: str, players: int, wanted: int | None) -> int:
    if format == ROUND_ROBIN:
        return players - 1 + players % 2
    return min(wanted or math.ceil(math.log2(players)), math.ceil(players / 2))


def in_order(tables: Iterable[Iterable[int]]) -> list[Table]:
    """Sorts seats and tables by order of joining, with a bye last.

    The order is fixed so that the server cannot choose anybody's dice.
    """
    seated = [tuple(sorted(set(table) - {NOBODY})) for table in tables]
    return sorted(seated, key=lambda table: (-len(table), table))


def round_robin(players: Sequence[int], round: int) -> list[Table]:
    """The circle method: the first player stays put, and the others move one place each round."""
    first, *others = [*players, *[NOBODY] * (len(players) % 2)]
    circle = [first, *others[round - 1 :], *others[: round - 1]]
    return in_order((circle[place], circle[-1 - place]) for place in range(len(circle) // 2))


def swiss(players: Sequence[int], results: Sequence[Result]) -> list[Table] | None:
    """The pairing with the least sum of squared gaps in score, or None if there is no pairing.

    A bye is a meeting with somebody who is below everybody, and so it too is never repeated.
    """
    if len(players) < 2:
        return None
    points = _points(results)
    halves = {player: int(2 * points.get(player, 0)) for player in players}
    if len(players) % 2:
        halves[NOBODY] = min(halves.values()) - 1
    met = {frozenset((*result.players, NOBODY)[:2]) for result in results}
    row = sorted(halves, key=lambda player: -halves[player])

    def cost(pairs: Iterable[tuple[int, int]]) -> int:
        return sum((halves[one] - halves[other]) ** 2 for one, other in pairs)

    # Matching is slow and holds the GIL, so it is first tried among near neighbours. If that costs
    # no more than pairing straight down the row with repeats allowed, it is optimal.
    pairs = _match(row, halves, met, NEIGHBOURS)
    if not pairs or cost(pairs) > cost(zip(row[::2], row[1::2], strict=True)):
        pairs = _match(row, halves, met, len(row))
    return in_order(pairs) if pairs else None


def _match(
    row: Sequence[int], halves: dict[int, int], met: set[frozenset[int]], reach: int
) -> list[tuple[int, int]] | None:
    """The best way to pair everybody with one who is at most `reach` places away."""
    widest = (halves[row[0]] - halves[row[-1]]) ** 2
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(row)
    graph.add_edges_from(
        [
            (i, j, 1 + widest - (halves[one] - halves[other]) ** 2)
            for i, one in enumerate(row)
            for j, other in enumerate(row[i + 1 : i + 1 + reach], i + 1)
            if frozenset((one, other)) not in met
        ]
    )
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return [(row[i], row[j]) for i, j in matching] if 2 * len(matching) == len(row) else None


def standings(format: str, players: Sequence[int], results: Sequence[Result]) -> list[Standing]:
    """Best first. Ties go by Sonneborn-Berger in a round robin, and by Buchholz in a Swiss."""
    points = dict.fromkeys(players, 0.0) | _points(results)
    tiebreak, played = dict.fromkeys(players, 0.0), dict.fromkeys(players, 0)
    for result in results:
        if len(result.players) == 2:
            for player, other, won in zip(
                result.players, result.players[::-1], result.points, strict=True
            ):
                tiebreak[player] += points[other] * (won if format == ROUND_ROBIN else 1)
                played[player] += result.played
    merits = sorted((-points[player], -tiebreak[player], player) for player in players)
    ranks: dict[tuple[float, float], int] = {}
    return [
        Standing(
            ranks.setdefault((first, second), place),
            player,
            points[player],
            tiebreak[player],
            played[player],
        )
        for place, (first, second, player) in enumerate(merits, 1)
    ]


def _points(results: Iterable[Result]) -> dict[int, float]:
    points: dict[int, float] = {}
    for result in results:
        for player, won in zip(result.players, result.points, strict=True):
            points[player] = points.get(player, 0) + won
    return points
