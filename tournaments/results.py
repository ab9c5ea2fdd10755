"""A tournament's rows, read into the plain values that its format takes."""

from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from tournaments import formats
from tournaments.models import Entrant, Outcome, Pairing, Tournament

STATUSES: dict[str, formats.Status] = {
    "": "playing",
    Entrant.Withdrawal.LEFT: "left",
    Entrant.Withdrawal.TIMED_OUT: "withdrawn",
    Entrant.Withdrawal.REMOVED: "removed",
    # The ban has been lifted since, but too late for them to play on.
    Entrant.Withdrawal.BANNED: "left",
}


class History(NamedTuple):
    """All that has happened in a tournament."""

    entrants: list[Entrant]
    """By the draw, or before it in the order of joining."""
    pairings: list[formats.Pairing]
    moved: set[int]
    """The players who have made a move in a game that is over."""

    @property
    def players(self) -> list[formats.Player]:
        return [
            formats.Player("banned" if e.banned else STATUSES[e.withdrawn], n in self.moved)
            for n, e in enumerate(self.entrants)
        ]


def history(tournament: Tournament) -> History:
    # The pairings first: once there are any, no entrant is ever deleted.
    pairings, moved = [], set[int]()
    for row in tournament.pairings.order_by("round", "table"):
        outcomes = row.outcomes
        points = formats.exact(row.points) if row.decided else None
        pairings.append(formats.Pairing(row.round, tuple(row.players), points, ended(outcomes)))
        moved.update(*(outcome.moved for outcome in outcomes))
    return History(list(tournament.entrants.order_by("number", "pk")), pairings, moved)


def ended(outcomes: Sequence[Outcome]) -> list[formats.Outcome]:
    """Those of a pairing's games that are over."""
    return [
        formats.Outcome(tuple(each.players), formats.exact(each.points), each.late, each.voided)
        for each in outcomes
        if each.points is not None
    ]


def wins(pairing: Pairing) -> list[int]:
    """How many games each of its players has won outright."""
    won = [
        player
        for outcome in pairing.outcomes
        for player, points in zip(outcome.players, outcome.points or (), strict=False)
        if points == 1
    ]
    return [won.count(player) for player in pairing.players]


def standings(tournament: Tournament) -> list[formats.Standing]:
    """Best first. Each row's `player` is the key of its entrant."""
    past = history(tournament)
    rows = tournament.system.standings(past.players, past.pairings)
    return [row._replace(player=past.entrants[row.player].pk) for row in rows]


def struck_out(tournament: Tournament) -> set[int]:
    """The players whose pairings count for nobody."""
    if not tournament.entrants.exclude(withdrawn="", banned=False).exists():
        return set()
    past = history(tournament)
    return tournament.system.struck_out(past.players, past.pairings)


def of_player(tournament: Tournament, user: UUID, pairings: QuerySet[Pairing]) -> QuerySet[Pairing]:
    """Those of the pairings that the user is in."""
    number = tournament.entrants.filter(user=user).values_list("number", flat=True).first()
    # SQLite cannot look inside a JSON list.
    own = [key for key, players in pairings.values_list("pk", "players") if number in players]
    return pairings.filter(pk__in=own)
