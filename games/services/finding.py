"""Other people's games, and whom a user has met."""

from uuid import UUID

from django.db.models import Count, F, OuterRef, Q, QuerySet

from accounts import blocks
from accounts import services as accounts
from accounts.models import User
from games.models import Game, Seat
from games.services.reading import games_of, has_seat

RECENT_GAMES, RECENT_OPPONENTS = 50, 8


def live_games(*, kind: str | None = None) -> QuerySet[Game]:
    """Public games in progress, newest first."""
    games = Game.objects.filter(public=True, status=Game.Status.ACTIVE)
    return (games.filter(kind=kind) if kind else games).order_by("-created_at", "-id")


def games_seen_of(
    *, player: User, viewer: User | None, status: str | None = None, kind: str | None = None
) -> QuerySet[Game]:
    """The player's public games, and those that the viewer played in too."""
    visible = Q(public=True)
    if viewer:
        visible |= Q(has_seat(Seat.objects.filter(game=OuterRef("pk")), viewer))
    return games_of(user=player, status=status, kind=kind).filter(visible)


def head_to_head(*, user: User, other: User) -> dict[str, int]:
    """How often the user placed above, below and level with the other, ranked or not."""
    shared = Seat.objects.filter(user=user, game__seats__user=other).exclude(user=other)
    theirs = F("game__seats__rank")
    return shared.aggregate(
        wins=Count("game", filter=Q(rank__lt=theirs), distinct=True),
        losses=Count("game", filter=Q(rank__gt=theirs), distinct=True),
        ties=Count("game", filter=Q(rank=theirs), distinct=True),
    )


def recent_opponents(user: User) -> list[User]:
    """Latest first, and only those whom the user could invite."""
    own = Seat.objects.filter(user=user, chose=True).order_by("-created_at", "-id")
    games = list(own.values_list("game", flat=True)[:RECENT_GAMES])
    seats = Seat.objects.filter(game__in=games, user__isnull=False).order_by("-id")
    met: list[UUID] = list(dict.fromkeys(seats.values_list("user", flat=True)))
    people = accounts.reachable().in_bulk(set(met) - blocks.kept_apart_from(user) - {user.pk})
    return [people[key] for key in met if key in people][:RECENT_OPPONENTS]
