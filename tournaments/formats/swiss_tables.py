"""Who sits with whom in a Swiss at tables of three or more."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from itertools import islice, permutations

from tournaments.formats.history import Pairing, Table

NEARBY_TABLES = 2
"""How far a player is moved in one exchange."""
MAX_GAP = Fraction(1, 2)
"""How far apart in score two players may be and still be exchanged."""
MAX_PASSES = 4


def group(
    scores: Mapping[int, Fraction],
    earlier: Sequence[Pairing],
    missed: Collection[int],
    allowed: Collection[int],
) -> list[Table] | None:
    """Tables by score, and any byes. None if too few are left for one table."""
    if not (sizes := table_sizes(len(scores), allowed)):
        return None
    row = sorted(scores, key=lambda player: (-scores[player], player))
    byes_had = Counter(pairing.players[0] for pairing in earlier if len(pairing.players) == 1)
    in_line = sorted(scores, key=lambda n: (n in missed, byes_had[n], scores[n], -n))
    byes = in_line[: len(row) - sum(sizes)]
    seated = (player for player in row if player not in byes)
    tables = [list(islice(seated, size)) for size in sizes]
    _reduce_repeats(tables, scores, earlier)
    return [*map(tuple, tables), *((player,) for player in byes)]


def table_sizes(players: int, allowed: Collection[int]) -> list[int]:
    """The fewest tables that seat the most players, and whose sizes differ by at most one."""
    for seated in range(players, 1, -1):
        for count in range(1, seated // 2 + 1):
            size, larger = divmod(seated, count)
            if size in allowed and (not larger or size + 1 in allowed):
                return [size + 1] * larger + [size] * (count - larger)
    return []


def _reduce_repeats(
    tables: list[list[int]], scores: Mapping[int, Fraction], earlier: Sequence[Pairing]
) -> None:
    """Exchanges players between nearby tables, from the top, while that makes for fewer repeats.

    Of the exchanges that help, it takes the one between the closest scores. Whoever is ahead of
    third place stays at the top table.
    """
    best = sorted(scores.values(), reverse=True)[:3]
    leaders = {player for player in tables[0] if scores[player] > best[-1]}
    met: dict[int, Counter[int]] = {player: Counter() for player in scores}
    for pairing in earlier:
        for one, other in permutations(pairing.present, 2):
            if one in met:
                met[one][other] += 1

    def exchange(upper: list[int], lower: list[int]) -> bool:
        # How many fewer repeats each player would have at the other table, as it now sits.
        relief = {
            player: sum(met[player][n] for n in here) - sum(met[player][n] for n in there)
            for here, there in ((upper, lower), (lower, upper))
            for player in here
        }
        helpful = [
            (abs(scores[one] - scores[other]), -saved, scores[one], one, other)
            for one in upper
            for other in lower
            if (saved := relief[one] + relief[other] + 2 * met[one][other]) > 0
            and one not in leaders
            and abs(scores[one] - scores[other]) <= MAX_GAP
        ]
        if helpful:
            *_, one, other = min(helpful)
            upper[upper.index(one)], lower[lower.index(other)] = other, one
        return bool(helpful)

    for _ in range(MAX_PASSES):
        exchanged = [
            exchange(upper, lower)
            for number, upper in enumerate(tables, 1)
            for lower in tables[number : number + NEARBY_TABLES]
        ]
        if not any(exchanged):
            return
