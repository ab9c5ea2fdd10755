"""The round robin: everybody meets everybody once."""

from collections.abc import Sequence
from fractions import Fraction

from tournaments.formats.history import Pairing, Player, Table, rounds_paired
from tournaments.formats.interface import Format
from tournaments.formats.seating import numbered
from tournaments.formats.standings import Standing, no_shows, ranked, totals


class RoundRobin(Format):
    name = "round_robin"
    label = "Round robin"
    bye_points = Fraction(0)
    sizes = range(2, 65)

    def round_count(self, players: int, wanted: int | None = None) -> int:
        return players - 1 + players % 2

    def tables(self, players: Sequence[Player], pairings: Sequence[Pairing]) -> list[Table]:
        """The Berger tables, but with the seats of an even field's last player reversed.

        That keeps everybody's seats balanced after every round, and not only at the end.
        """
        circle, past = self.round_count(len(players)), rounds_paired(pairings)
        tables: list[Table] = []
        for one in range(circle):
            other = (past - one) % circle
            if one < other:
                tables.append((one, other) if (one + other) % 2 else (other, one))
            elif one == other and circle == len(players):
                tables.append((one,))
            elif one == other:
                tables.append((one, circle) if past % 2 else (circle, one))
        return numbered(tables)

    def standings(self, players: Sequence[Player], pairings: Sequence[Pairing]) -> list[Standing]:
        """Ties go by Sonneborn-Berger, in which a forfeit counts as a game."""
        annulled = self.struck_out(players, pairings)
        counted = [pairing for pairing in pairings if annulled.isdisjoint(pairing.players)]
        annulled |= no_shows(players)
        points = totals(len(players), counted, annulled)
        tiebreaks = [Fraction(0)] * len(players)
        for _, table, won, _ in counted:
            for player, other, share in zip(table, table[::-1], won or (), strict=False):
                if share and player not in annulled:
                    tiebreaks[player] += share * points[other]
        return ranked(players, pairings, points, tiebreaks, annulled)

    def struck_out(self, players: Sequence[Player], pairings: Sequence[Pairing]) -> set[int]:
        """Those who left having played fewer than half of the others."""
        played, won_by_forfeit = [0] * len(players), [0] * len(players)
        for pairing in pairings:
            for player, won in zip(pairing.players, pairing.points or (0, 0), strict=False):
                played[player] += player in pairing.present
                won_by_forfeit[player] += bool(won) and not pairing.present
        others = len(players) - 1
        return {
            n
            for n, player in enumerate(players)
            # Somebody who missed nothing did not leave early, even if they were banned afterwards.
            if player.status != "playing"
            and 2 * played[n] < others
            and played[n] + won_by_forfeit[n] < others
        }
