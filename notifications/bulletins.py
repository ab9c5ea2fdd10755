"""Notices that are kept for a week, so that a user who was not connected still gets them."""

from collections.abc import Collection
from datetime import timedelta
from uuid import UUID

import msgspec
from django.db.models import QuerySet
from django.utils import timezone

from core.live.wakeups import WakeUp, announce
from notifications import webhooks
from notifications.models import Bulletin
from notifications.notices import NewsShape

KEPT = timedelta(days=7)
MAX_RECALLED = 50


def post(users: Collection[UUID], notice: NewsShape) -> None:
    """Tells these users by socket, stream and webhook. Call it in the transaction that is news."""
    stored = msgspec.to_builtins(notice)
    for row in Bulletin.objects.bulk_create(Bulletin(user_id=u, notice=stored) for u in users):
        announce(hint_of(row.pk, row.user_id))
    webhooks.tell(users, notice)


def hint_of(key: int, user: UUID) -> WakeUp:
    return WakeUp("bulletin", str(key), [str(user)])


def recent(user: UUID) -> dict[int, NewsShape]:
    """The user's latest, by key and oldest first."""
    rows = Bulletin.objects.filter(user=user, created_at__gt=timezone.now() - KEPT)
    latest = list(rows.order_by("-pk")[:MAX_RECALLED])
    return {row.pk: NewsShape(**row.notice) for row in reversed(latest)}


def stale() -> QuerySet[Bulletin]:
    return Bulletin.objects.filter(created_at__lte=timezone.now() - KEPT)
