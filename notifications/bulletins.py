"""Notices that are kept for a week, so that a user who was not connected still gets them."""

from collections.abc import Mapping
from datetime import timedelta
from uuid import UUID

import orjson
from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import User
from core.api.codec import dumps
from core.live.wakeups import WakeUp, announce
from notifications import alerts, webhooks
from notifications.models import Bulletin
from notifications.notices import NewsShape

KEPT = timedelta(days=7)
MAX_RECALLED = 50


def post(notices: Mapping[UUID, NewsShape]) -> None:
    """Gives each user their notice, by every way out. Call it in the transaction that is news."""
    users = User.objects.filter(pk__in=notices, deleted_at=None)
    rows = Bulletin.objects.bulk_create(
        Bulletin(user=user, notice=orjson.loads(dumps(notices[user.pk]))) for user in users
    )
    for row in rows:
        announce(hint_of(row.pk, row.user_id))
        if row.user.has_webhooks:
            webhooks.tell([row.user_id], notices[row.user_id])
    alerts.add_for([row for row in rows if row.user.notified_since])


def hint_of(key: int, user: UUID) -> WakeUp:
    return WakeUp("bulletin", str(key), [str(user)])


def recent(user: UUID) -> dict[int, NewsShape]:
    """The user's latest, by key and oldest first."""
    rows = Bulletin.objects.filter(user=user, created_at__gt=timezone.now() - KEPT)
    latest = list(rows.order_by("-pk")[:MAX_RECALLED])
    return {row.pk: NewsShape(**row.notice) for row in reversed(latest)}


def stale() -> QuerySet[Bulletin]:
    return Bulletin.objects.filter(created_at__lte=timezone.now() - KEPT)
