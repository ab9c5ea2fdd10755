"""What this app adds to the worker, to `cleanup` and to the export."""

from typing import Any

from django.contrib.sessions.models import Session as AdminSession
from django.dispatch import receiver
from django.utils import timezone

from accounts import passwords, removal
from accounts.models import Session, User
from accounts.serializers import present_me
from accounts.signals import exporting
from core.db.batches import columns
from core.jobs import registry
from core.jobs.registry import Backlog, Job
from core.jobs.tidying import Chore, deletion, tidying
from core.outbound.models import Delivery

registry.add(
    passwords.RESET_MAIL.job,
    Job(
        "bans",
        removal.bans_served,
        removal.lift_served_ban,
        backlog=Backlog(User.objects.all(), "banned_until"),
    ),
)


@receiver(tidying)
def chores(**_: object) -> list[Chore]:
    now = timezone.now()
    return [
        deletion("Dead refresh tokens", Session.objects.filter(expires_at__lte=now), 1),
        deletion("Dead admin sessions", AdminSession.objects.filter(expire_date__lte=now), 1),
    ]


@receiver(exporting)
def export(user: User, **_: object) -> dict[str, Any]:
    return {
        "user": present_me(user) | {"joined_at": user.joined_at, "last_login": user.last_login},
        "identities": list(user.identities.values("provider", "subject")),
        "sessions": columns(user.sessions.all(), "expires_at"),
        "deliveries": columns(
            Delivery.objects.filter(owner=user.pk), "channel", "created_at", "payload"
        ),
        "blocks": list(user.blocks.values_list("blocked__username", flat=True)),
        "reports_made": columns(
            user.reports_made.all(), "user__username", "reason", "game", "created_at", "status"
        ),
    }
