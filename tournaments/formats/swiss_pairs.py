"""Who meets whom in a Swiss of pairs: the perfect matching of least cost."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import islice

import rustworkx

from tournaments.formats.history import Pairing, Table

BYE = -1
"""The bye is paired as a player who is below everybody, and so it too is never repeated."""
NEIGHBOURS = 16

Pair = tuple[int, int]
"""Two players, the higher first."""
Cost = Callable[[int, int], int]


def pair(
    scores: Mapping[int, Fraction], earlier: Sequence[Pairing], missed: Collection[int]
) -> list[Table] | None:
    """Pairs who have not met, and a bye if one is needed. None if there is no such pairing.

    In order of importance: nobody who `missed` their last game has the bye, two clear leaders
    meet, and the gaps in score are small, the more so the higher up they are.
    """
    if len(scores) < 2:
        return None
    lowest = min(scores.values())
    heights = {player: int(2 * (score - lowest)) + 1 for player, score in scores.items()}
    if len(scores) % 2:
        heights[BYE] = 0
    row = sorted(heights, key=lambda player: (-heights[player], player))
    met = opponents(earlier)
    first, second, *others = row
    final = bool(others) and heights[second] > heights[others[0]] and second not in met[first]
    worse_than_any_gaps = len(row) * heights[first] ** 3

    def fault(one: int, other: int) -> int:
        parts_leaders = final and one == first and other != second
        return 2 * (other == BYE and one in missed) + parts_leaders

    def cost(one: int, other: int) -> int:
        gap = heights[one] - heights[other]
        return fault(one, other) * worse_than_any_gaps + gap**2 * heights[one]

    def faults(pairs: Iterable[Pair]) -> int:
        return sum(fault(*each) for each in pairs)

    # Matching everybody by cost takes seconds and holds the GIL, so look among neighbours first.
    reach = NEIGHBOURS
    pairs = cheapest(row, _nearby(row, met, reach), cost)
    if not pairs or faults(pairs):
        # Matching by faults alone is quick, and shows what looking further could achieve.
        if not (best := cheapest(row, _nearby(row, met, len(row)), fault)):
            return None
        while not pairs or faults(pairs) > faults(best):
            reach *= 2
            pairs = cheapest(row, _nearby(row, met, reach), cost)
    return [(one,) if other == BYE else (one, other) for one, other in pairs]


def opponents(pairings: Sequence[Pairing]) -> Mapping[int, set[int]]:
    """Whom each player has been paired with."""
    met = defaultdict(set)
    for pairing in pairings:
        one, other = (*pairing.players, BYE)[:2]
        met[one].add(other)
        met[other].add(one)
    return met


def cheapest(row: Sequence[int], candidates: Sequence[Pair], cost: Cost) -> list[Pair] | None:
    """The cheapest way to pair the whole row from these candidates, if there is one."""
    prices = [cost(*each) for each in candidates]
    ceiling = 1 + max(prices, default=0)
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    place = dict(zip(row, graph.add_nodes_from(row), strict=True))
    graph.add_edges_from(
        [
            (place[one], place[other], ceiling - price)
            for (one, other), price in zip(candidates, prices, strict=True)
        ]
    )
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    pairs = [(row[min(ends)], row[max(ends)]) for ends in matching]
    return pairs if 2 * len(pairs) == len(row) else None


def _nearby(row: Sequence[int], met: Mapping[int, set[int]], reach: int) -> list[Pair]:
    """Each player with the nearest above and below whom they have not met. The bye is near all."""
    places: set[Pair] = set()
    for i, player in enumerate(row):
        for way in (range(i + 1, len(row)), range(i - 1, -1, -1)):
            strangers = (j for j in way if row[j] not in met[player])
            for j in islice(strangers, None if player == BYE else reach):
                places.add((i, j) if i < j else (j, i))
    return [(row[i], row[j]) for i, j in sorted(places)]
