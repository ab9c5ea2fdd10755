"""The formats of tournaments whose record is of format 1. Never change what these give.

They had no draw, so a player's number is their place in the order of joining.
"""

from collections.abc import Sequence
from fractions import Fraction

from tournaments.formats import swiss_pairs
from tournaments.formats.history import Pairing, Player, Table, rounds_paired
from tournaments.formats.round_robin import RoundRobin
from tournaments.formats.seating import numbered
from tournaments.formats.standings import Standing, ranked, totals
from tournaments.formats.swiss import Swiss
from tournaments.formats.swiss_pairs import BYE

NEIGHBOURS = 16


class LegacyRoundRobin(RoundRobin):
    def tables(self, players: Sequence[Player], pairings: Sequence[Pairing]) -> list[Table]:
        """The circle method: the first player stays put, and the others move one place a round."""
        past = rounds_paired(pairings)
        first, *others = [*range(len(players)), *[BYE] * (len(players) % 2)]
        circle = [first, *others[past:], *others[:past]]
        return _by_joining([(circle[n], circle[-1 - n]) for n in range(len(circle) // 2)])

    def standings(self, players: Sequence[Player], pairings: Sequence[Pairing]) -> list[Standing]:
        return _standings(players, pairings, weighted=True)

    def struck_out(self, players: Sequence[Player], pairings: Sequence[Pairing]) -> set[int]:
        return set()


class LegacySwiss(Swiss):
    def takes_latecomers(self, paired: int, rounds: int) -> bool:
        return False

    def seated(self, groups: Sequence[Table], earlier: Sequence[Pairing]) -> list[Table]:
        return _by_joining(groups)

    def tables(self, players: Sequence[Player], pairings: Sequence[Pairing]) -> list[Table] | None:
        """The pairing with the least sum of squared gaps in score."""
        points = totals(len(players), pairings)
        halves = {
            n: int(2 * points[n]) for n, each in enumerate(players) if each.status == "playing"
        }
        if len(halves) < 2:
            return None
        if len(halves) % 2:
            halves[BYE] = min(halves.values()) - 1
        row = sorted(halves, key=lambda player: -halves[player])
        met = swiss_pairs.opponents(pairings)

        def gap(one: int, other: int) -> int:
            return (halves[one] - halves[other]) ** 2

        def within(reach: int) -> list[tuple[int, int]] | None:
            candidates = [
                (one, other)
                for after, one in enumerate(row, 1)
                for other in row[after : after + reach]
                if other not in met[one]
            ]
            return swiss_pairs.cheapest(row, candidates, gap)

        pairs = within(NEIGHBOURS)
        if not pairs or sum(gap(*pair) for pair in pairs) > sum(map(gap, row[::2], row[1::2])):
            pairs = within(len(row))
        return _by_joining(pairs) if pairs else None

    def standings(self, players: Sequence[Player], pairings: Sequence[Pairing]) -> list[Standing]:
        return _standings(players, pairings, weighted=False)


def _by_joining(groups: Sequence[Table]) -> list[Table]:
    return numbered(tuple(sorted(set(group) - {BYE})) for group in groups)


def _standings(
    players: Sequence[Player], pairings: Sequence[Pairing], *, weighted: bool
) -> list[Standing]:
    """Everybody has a rank and every result counts, a forfeit or a voided game as any other.

    The tie-break is the sum of the opponents' points, which Sonneborn-Berger weights by the result.
    """
    points = totals(len(players), pairings)
    tiebreaks, played = [Fraction(0)] * len(players), [0] * len(players)
    for _, table, won, outcomes in pairings:
        if won and len(table) == 2:
            for player, other, share in zip(table, table[::-1], won, strict=True):
                tiebreaks[player] += points[other] * (share if weighted else 1)
                played[player] += bool(outcomes)
    rows = ranked([Player()] * len(players), (), points, tiebreaks)
    return [
        row._replace(played=played[row.player], status=players[row.player].status) for row in rows
    ]
