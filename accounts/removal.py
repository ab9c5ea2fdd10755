"""Bans and deletion. Either ends a user's tokens, invites and games."""

import secrets
from datetime import datetime
from uuid import UUID

from axes.models import AccessAttempt
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from accounts import services, tokens
from accounts.models import Block, User
from accounts.signals import user_removed, user_toggled
from core.api.refusals import Conflict
from core.outbound.models import Delivery


@transaction.atomic
def ban(*, user: User, until: datetime | None = None) -> None:
    user = _lock_undeleted(user)
    user.banned_until = until
    _shut_out(user, "banned")


@transaction.atomic
def unban(*, user: User) -> None:
    user = _lock_undeleted(user)
    user.is_active, user.banned_until = True, None
    user.save()
    user_toggled.send(User, user=user)


def bans_served(limit: int) -> list[UUID]:
    return list(
        User.objects.filter(banned_until__lte=timezone.now()).values_list("pk", flat=True)[:limit]
    )


@transaction.atomic
def lift_served_ban(user_id: UUID) -> None:
    [user] = services.lock([user_id])
    if user.banned_until and user.banned_until <= timezone.now():
        unban(user=user)


@transaction.atomic
def erase(*, user: User) -> None:
    """The row stays, with nothing personal in it, because opponents' games refer to it."""
    user = _lock_undeleted(user)
    # First, because a change of name locks the row against games that are ending.
    _shut_out(user, "deleted")
    AccessAttempt.objects.filter(username=user.username_key).delete()
    Block.objects.filter(Q(user=user) | Q(blocked=user)).delete()
    user.identities.all().delete()
    Delivery.objects.filter(owner=user.pk).delete()
    user.username, user.display_name = f"deleted-{secrets.token_hex(6)}", "Deleted player"
    user.email, user.last_login, user.banned_until = "", None, None
    user.is_staff = user.is_superuser = False
    user.deleted_at = timezone.now()
    user.set_unusable_password()
    user.save()


def _lock_undeleted(user: User) -> User:
    [user] = services.lock([user.pk])
    if user.deleted_at:
        raise Conflict("This account was deleted.", "deleted")
    return user


def _shut_out(user: User, reason: str) -> None:
    user.is_active = False
    user.save()
    tokens.revoke_all(user)
    user_removed.send(User, user=user, reason=reason)
    user_toggled.send(User, user=user)
