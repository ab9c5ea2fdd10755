"""The knockout: the loser of a match is out."""

from collections.abc import Sequence
from fractions import Fraction

from tournaments.formats.history import Pairing, Player, Table, rounds_paired
from tournaments.formats.interface import MAX_PLAYERS, Format
from tournaments.formats.standings import Standing, no_shows, ranked, totals


class Knockout(Format):
    name = "knockout"
    label = "Knockout"
    eliminates = True
    sizes = range(2, MAX_PLAYERS + 1)

    def round_count(self, players: int, wanted: int | None = None) -> int:
        return (players - 1).bit_length()

    def tables(self, players: Sequence[Player], pairings: Sequence[Pairing]) -> list[Table]:
        """Those who are still in meet their neighbours in the bracket.

        Somebody who has withdrawn keeps their line, and forfeits.
        """
        out = _went_out(pairings)
        lines = bracket(self.round_count(len(players)))
        span = 2 ** (rounds_paired(pairings) + 1)
        groups = [
            tuple(n for n in lines[top : top + span] if n < len(players) and n not in out)
            for top in range(0, len(lines), span)
        ]
        return self.seated(groups, pairings)

    def standings(self, players: Sequence[Player], pairings: Sequence[Pairing]) -> list[Standing]:
        """Players rank by how long they lasted. Points only count the rounds that they won."""
        out, annulled = _went_out(pairings), no_shows(players)
        shown = [
            player._replace(status="out") if n in out and player.status == "playing" else player
            for n, player in enumerate(players)
        ]
        still_in = rounds_paired(pairings) + 1
        return ranked(
            shown,
            pairings,
            totals(len(players), pairings, annulled),
            [Fraction(0)] * len(players),
            annulled,
            merits=[(out.get(n, still_in),) for n in range(len(players))],
        )


def bracket(rounds: int) -> list[int]:
    """The places in the draw, from the top line to the bottom, as in 0, 7, 3, 4, 1, 6, 2, 5.

    A line that nobody has drawn gives its neighbour a bye.
    """
    lines = [0]
    for _ in range(rounds):
        lines = [each for line in lines for each in (line, 2 * len(lines) - 1 - line)]
    return lines


def _went_out(pairings: Sequence[Pairing]) -> dict[int, int]:
    """The round in which each loser went out.

    Before the latest round, that is whoever was not paired again, whatever was voided since.
    """
    latest, out = rounds_paired(pairings), {}
    for pairing in sorted(pairings, key=lambda pairing: pairing.round):
        for seat, player in enumerate(pairing.players):
            out[player] = pairing.round
            # A match that was cancelled has no winner, and so no loser.
            won = pairing.points or ()
            if pairing.round == latest and (not any(won) or won[seat]):
                del out[player]
    return out
