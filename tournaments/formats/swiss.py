"""The Swiss: each round, players meet others who have about the same score."""

import math
from collections.abc import Sequence
from fractions import Fraction

from tournaments.formats import swiss_pairs, swiss_tables
from tournaments.formats.history import Pairing, Player, Table, rounds_paired
from tournaments.formats.interface import MAX_PLAYERS, Format
from tournaments.formats.standings import Standing, no_shows, ranked, totals


class Swiss(Format):
    name = "swiss"
    label = "Swiss"
    scheduled = False
    takes_rounds = True
    takes_tables = True

    @property
    def sizes(self) -> range:
        return range(max(4, min(self.seatable)), MAX_PLAYERS + 1)

    def round_count(self, players: int, wanted: int | None = None) -> int:
        return min(wanted or (players - 1).bit_length(), math.ceil(players / 2))

    def takes_latecomers(self, paired: int, rounds: int) -> bool:
        return 2 * paired <= rounds

    def tables(self, players: Sequence[Player], pairings: Sequence[Pairing]) -> list[Table] | None:
        points = totals(len(players), pairings)
        scores = {n: points[n] for n, player in enumerate(players) if player.status == "playing"}
        missed = _missed_last_game(len(players), pairings)
        if self.table_size == 2:
            groups = swiss_pairs.pair(scores, pairings, missed)
        else:
            sizes = [size for size in range(2, self.table_size + 1) if size in self.seatable]
            groups = swiss_tables.group(scores, pairings, missed, sizes)
        return self.seated(groups, pairings) if groups else None

    def standings(self, players: Sequence[Player], pairings: Sequence[Pairing]) -> list[Standing]:
        annulled = no_shows(players)
        points = totals(len(players), pairings, annulled)
        return ranked(players, pairings, points, _buchholz(players, pairings, points), annulled)


def _missed_last_game(count: int, pairings: Sequence[Pairing]) -> set[int]:
    """Those who timed out in their last game, forfeited it, or were not there to be paired."""
    missed: set[int] = set()
    by_round: dict[int, list[Pairing]] = {}
    for pairing in pairings:
        by_round.setdefault(pairing.round, []).append(pairing)
    for _, tables in sorted(by_round.items()):
        missed |= set(range(count)).difference(*(pairing.players for pairing in tables))
        for pairing in tables:
            if pairing.outcomes:
                missed.difference_update(pairing.present)
                missed.update(pairing.outcomes[-1].late)
            for player, won in zip(pairing.players, pairing.points or (), strict=False):
                if not won and player not in pairing.present:
                    missed.add(player)
    return missed


def _buchholz(
    players: Sequence[Player], pairings: Sequence[Pairing], points: Sequence[Fraction]
) -> list[Fraction]:
    """For each player, the sum over the rounds of their rivals' mean points.

    A round that they did not play counts as a meeting with somebody on their own score.
    """
    rounds = rounds_paired(pairings)
    last_round = [0] * len(players)
    for pairing in pairings:
        for player in pairing.players:
            last_round[player] = max(last_round[player], pairing.round)
    # To their rivals, somebody who withdrew is worth half a point for each round since.
    worth = [
        points[n] + Fraction(0 if player.status == "playing" else rounds - last_round[n], 2)
        for n, player in enumerate(players)
    ]
    sums, unplayed = [Fraction(0)] * len(players), [rounds] * len(players)
    for pairing in pairings:
        if pairing.points is None:
            for player in pairing.players:
                unplayed[player] -= 1
        elif present := pairing.present:
            together = sum(worth[player] for player in present)
            for player in present:
                sums[player] += (together - worth[player]) / (len(present) - 1)
                unplayed[player] -= 1
    return [sums[n] + unplayed[n] * points[n] for n in range(len(players))]
