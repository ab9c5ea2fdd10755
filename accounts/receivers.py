"""What this app adds to the worker, to `cleanup` and to the export."""

from datetime import timedelta
from typing import Any

from django.contrib.auth import user_logged_in
from django.contrib.sessions.models import Session as AdminSession
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.http import HttpRequest
from django.utils import timezone

from accounts import friends, lockouts, passwords, removal, tokens
from accounts.models import Friendship, Presence, Session, User
from accounts.serializers import PersonalTokenSerializer, present_me
from accounts.signals import exporting, user_blocked
from core.db.batches import columns, one_by_one
from core.jobs import registry
from core.jobs.chores import Chore, deletion, listing_chores
from core.jobs.registry import Backlog, Job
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


@receiver(post_save, sender=User)
def revoke_on_new_password(instance: User, created: bool, **_: object) -> None:
    """Revokes tokens when Django's own forms or `changepassword` set a password.

    Upgrading a hash does not set `_password`, so it revokes nothing.
    """
    if not created and vars(instance).get("_password") is not None:
        tokens.revoke_all(instance)


@receiver(user_logged_in)
def remember_address(request: HttpRequest, user: User, **_: object) -> None:
    lockouts.remember_address(request, user)


@receiver(user_blocked)
def end_friendship(user: User, blocked: User, **_: object) -> None:
    friends.part(user=user, blocked=blocked)


@receiver(listing_chores)
def chores(guest: timedelta = timedelta(0), **_: object) -> list[Chore]:
    now = timezone.now()
    # A guest's expired session is kept, as the only record of their last visit.
    dead = Session.objects.filter(expires_at__lte=now).exclude(
        user__kind=User.Kind.GUEST, expires_at__gt=now - guest + tokens.RefreshToken.lifetime
    )
    gone = Presence.objects.filter(seen_at__lte=now - friends.ONLINE_FOR)
    return [
        deletion("Dead refresh tokens", dead, 1),
        deletion("Dead admin sessions", AdminSession.objects.filter(expire_date__lte=now), 1),
        deletion("Times last seen online", gone, 1),
    ]


@receiver(exporting)
def export(user: User, **_: object) -> dict[str, Any]:
    return {
        "user": present_me(user) | {"joined_at": user.joined_at, "last_login": user.last_login},
        "identities": list(user.identities.values("provider", "subject")),
        "sessions": columns(user.sessions.all(), "expires_at"),
        "known_addresses": columns(user.known_addresses.all(), "signed_in_at"),
        "personal_tokens": PersonalTokenSerializer(user.personal_tokens.all(), many=True).data,
        "deliveries": columns(
            Delivery.objects.filter(owner=user.pk), "channel", "created_at", "payload"
        ),
        "blocks": list(user.blocks.values_list("blocked__username", flat=True)),
        "friends": (
            {"username": other.username, "status": friends.Relation(other.relation).status}
            for other in one_by_one(friends.list_for(user))
        ),
        # Those that the user refused. The export does not tell them who refused their own.
        "friend_requests_declined": columns(
            Friendship.objects.filter(other=user, declined=True), "user__username", "created_at"
        ),
        "last_seen_online": Presence.objects.filter(user=user)
        .values_list("seen_at", flat=True)
        .first(),
        "reports_made": columns(
            user.reports_made.all(),
            "user__username",
            "reason",
            "game",
            "tournament",
            "created_at",
            "status",
        ),
    }
