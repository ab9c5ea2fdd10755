"""Who meets whom in a Swiss of pairs: the perfect matching of least cost."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from fractions import Fraction

import rustworkx

from tournaments.formats.history import Pairing, Table

BYE = -1
"""The bye is paired as a player who is below everybody, and so it too is never repeated."""
NEIGHBOURS = 16

Cost = Callable[[int, int], int]
"""What it costs to pair two players, of whom the first is the higher."""


def pair(
    scores: Mapping[int, Fraction], earlier: Sequence[Pairing], missed: Collection[int]
) -> list[Table] | None:
    """Pairs who have not met, and a bye if one is needed. None if there is no such pairing."""
    if len(scores) < 2:
        return None
    lowest = min(scores.values())
    heights = {player: int(2 * (score - lowest)) + 1 for player, score in scores.items()}
    if len(scores) % 2:
        heights[BYE] = 0
    row = sorted(heights, key=lambda player: (-heights[player], player))
    met = opponents(earlier)

    def cost(one: int, other: int) -> int:
        return (heights[one] - heights[other]) ** 2 * heights[one]

    pairs = cheapest(row, met, cost, len(row))
    return [tuple(set(each) - {BYE}) for each in pairs] if pairs else None


def opponents(pairings: Sequence[Pairing]) -> Mapping[int, set[int]]:
    """Whom each player has been paired with."""
    met = defaultdict(set)
    for pairing in pairings:
        one, other = (*pairing.players, BYE)[:2]
        met[one].add(other)
        met[other].add(one)
    return met


def cheapest(
    row: Sequence[int], met: Mapping[int, Collection[int]], cost: Cost, reach: int
) -> list[tuple[int, int]] | None:
    edges = [
        (i, j, cost(one, other))
        for i, one in enumerate(row)
        for j, other in enumerate(row[i + 1 : i + 1 + reach], i + 1)
        if other not in met[one]
    ]
    dearest = max((price for _, _, price in edges), default=0)
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(row)
    graph.add_edges_from([(i, j, 1 + dearest - price) for i, j, price in edges])
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    pairs = [(row[min(ends)], row[max(ends)]) for ends in matching]
    return pairs if 2 * len(pairs) == len(row) else None
