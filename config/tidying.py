"""What `cleanup` looks for, and what it does with each batch that it finds."""

from collections.abc import Callable, Iterable
from datetime import timedelta
from typing import Any, NamedTuple
from uuid import UUID

from django.contrib.sessions.models import Session as AdminSession
from django.db import transaction
from django.db.models import ProtectedError, QuerySet
from django.utils import timezone

from accounts import removal
from accounts import services as accounts
from accounts.models import Session, User
from accounts.tokens import RefreshToken
from games.models import Commitment, Game
from games.services import clocks
from invites import services as invites
from invites.models import Invite


class Chore(NamedTuple):
    things: str
    verb: str
    find: Callable[[], Iterable[Any]]
    finish: Callable[[list[Any]], object]
    """Checks each row again, since play goes on between finding and finishing."""


def chores(*, game: timedelta, commitment: timedelta, guest: timedelta) -> list[Chore]:
    now = timezone.now()
    lapsed = Invite.objects.filter(status=Invite.Status.PENDING, expires_at__lte=now)
    unclocked = Game.objects.filter(
        status=Game.Status.ACTIVE, turn_seconds=None, created_at__lte=now - game
    )
    guests = (
        User.objects.filter(kind=User.Kind.GUEST, is_active=True, joined_at__lte=now - guest)
        .exclude(sessions__expires_at__gt=now - guest + RefreshToken.lifetime)
        .exclude(seats__game__updated_at__gt=now - guest)
        .exclude(seats__live=True)
    )
    return [
        Chore("Invites", "expired", _keys(lapsed), _each(invites.expire)),
        Chore(
            "Idle games",
            "timed out",
            lambda: (found.pk for found in unclocked.iterator() if clocks.idle_seats(found, game)),
            _each(lambda pk: clocks.time_out_idle(pk, game)),
        ),
        Chore("Idle guests", "removed", _keys(guests), _each(lambda pk: _remove_guest(guests, pk))),
        _deletion("Dead refresh tokens", Session.objects.filter(expires_at__lte=now)),
        _deletion("Dead admin sessions", AdminSession.objects.filter(expire_date__lte=now)),
        _deletion(
            "Unused commitments", Commitment.objects.filter(created_at__lte=now - commitment)
        ),
    ]


def _keys(rows: QuerySet[Any]) -> Callable[[], Iterable[Any]]:
    return lambda: rows.values_list("pk", flat=True)


def _each(finish: Callable[[UUID], object]) -> Callable[[list[UUID]], object]:
    return lambda batch: [finish(pk) for pk in batch]


def _deletion(things: str, rows: QuerySet[Any]) -> Chore:
    return Chore(things, "removed", _keys(rows), lambda batch: rows.filter(pk__in=batch).delete())


@transaction.atomic
def _remove_guest(idle: QuerySet[User], pk: UUID) -> None:
    accounts.lock([pk])
    if guest := idle.filter(pk=pk).first():
        try:
            guest.delete()
        except ProtectedError:
            removal.erase(user=guest)
