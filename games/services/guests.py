"""Removes guests who came, never played, and went away."""

from datetime import timedelta
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, ProtectedError, QuerySet
from django.dispatch import Signal
from django.utils import timezone

from accounts import removal
from accounts import services as accounts
from accounts.models import Report, User
from accounts.tokens import RefreshToken
from games.models import Seat

keeping_guests = Signal()
"""A receiver answers with a list of querysets. Any row in them keeps `guest`, an `OuterRef`."""


def idle(away_for: timedelta) -> QuerySet[User]:
    """Guests who have been away this long, and are in no result and in nothing still to come."""
    if settings.MEMBERS_ONLY:
        return User.objects.none()  # A guest is a member, and could not simply come again.
    since, guest = timezone.now() - away_for, OuterRef("pk")
    answers: Any = keeping_guests.send(User, guest=guest)
    reports = Report.objects.filter(status=Report.Status.OPEN)
    reasons_to_stay: list[QuerySet[Any]] = [
        Seat.objects.filter(user=guest),
        reports.filter(user=guest),
        reports.filter(reporter=guest),
        *(rows for _, answer in answers for rows in answer),
    ]
    guests = User.objects.filter(kind=User.Kind.GUEST, is_active=True, joined_at__lte=since)
    away = guests.exclude(sessions__expires_at__gt=since + RefreshToken.lifetime)
    return away.filter(*(~Exists(rows) for rows in reasons_to_stay))


@transaction.atomic
def remove(still_idle: QuerySet[User], pk: UUID) -> None:
    accounts.lock([pk])
    if guest := still_idle.filter(pk=pk).first():
        try:
            guest.delete()
        except ProtectedError:
            # Something that came to nothing, such as a declined invite, still refers to the row.
            removal.erase(user=guest)
