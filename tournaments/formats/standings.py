"""Points and ranks, as every format counts them. Each format brings its own tie-break."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from fractions import Fraction
from typing import NamedTuple

from tournaments.formats.history import Pairing, Player, Status

UNRANKED: Collection[Status] = ("removed", "banned")


class Standing(NamedTuple):
    rank: int | None
    """None for the removed and the banned, who are listed last."""
    player: int
    points: Fraction
    tiebreak: Fraction
    played: int
    """The rounds in which they played a game that was not voided."""
    status: Status
    by_tiebreak: bool = False
    """Whether somebody with the same points has another rank."""
    annulled: bool = False
    """Whether their points were taken away, as a no-show's or an early leaver's are."""


def no_shows(players: Sequence[Player]) -> set[int]:
    """Those who were withdrawn without having made a move. They have no points."""
    return {n for n, each in enumerate(players) if each.status == "withdrawn" and not each.moved}


def totals(
    count: int, pairings: Sequence[Pairing], annulled: Collection[int] = ()
) -> list[Fraction]:
    """Each player's points."""
    points = [Fraction(0)] * count
    for pairing in pairings:
        for player, won in zip(pairing.players, pairing.points or (), strict=False):
            if won and player not in annulled:
                points[player] += won
    return points


def rounds_played(count: int, pairings: Sequence[Pairing]) -> list[int]:
    played = [0] * count
    for pairing in pairings:
        if pairing.points and not all(game.voided for game in pairing.outcomes):
            for player in pairing.present:
                played[player] += 1
    return played


def ranked(
    players: Sequence[Player],
    pairings: Sequence[Pairing],
    points: Sequence[Fraction],
    tiebreaks: Sequence[Fraction],
    annulled: Collection[int] = (),
    merits: Sequence[tuple[Fraction | int, ...]] | None = None,
) -> list[Standing]:
    """The rows, best first. Equal players share a rank, and are listed by the draw.

    Players go by points and then by tie-break, unless `merits` gives something else to go by.
    """
    merit = merits or list(zip(points, tiebreaks, strict=True))
    unranked = {n for n, player in enumerate(players) if player.status in UNRANKED}
    order = sorted(range(len(players)), key=lambda n: (n not in unranked, merit[n]), reverse=True)
    ranks: dict[tuple[Fraction | int, ...], int] = {}
    tiebreaks_on: dict[Fraction, set[Fraction]] = defaultdict(set)
    for place, n in enumerate(order, 1):
        if n not in unranked:
            ranks.setdefault(merit[n], place)
            tiebreaks_on[points[n]].add(tiebreaks[n])
    played = rounds_played(len(players), pairings)
    return [
        Standing(
            rank=None if n in unranked else ranks[merit[n]],
            player=n,
            points=points[n],
            tiebreak=tiebreaks[n],
            played=played[n],
            status=players[n].status,
            by_tiebreak=n not in unranked and len(tiebreaks_on[points[n]]) > 1,
            annulled=n in annulled,
        )
        for n in order
    ]
