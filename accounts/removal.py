"""Bans and deletion. Either ends a user's tokens, invites and games."""

import secrets
from datetime import datetime
from uuid import UUID

from axes.models import AccessAttempt
from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from accounts import friends, services, tokens
from accounts.models import Block, User
from accounts.signals import user_removed, user_toggled
from core.api.refusals import Conflict
from core.i18n import gettext as _
from core.outbound.models import Delivery


@transaction.atomic
def ban(*, user: User, until: datetime | None = None) -> None:
    keep_a_superuser(without=user)
    user = _lock_undeleted(user)
    user.banned_until = until
    _deactivate(user, "banned")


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
        # An audit entry needs an author, and no member of staff did this, so it names the user.
        LogEntry.objects.log_actions(user.pk, [user], CHANGE, "The ban lapsed by itself.")


@transaction.atomic
def erase(*, user: User) -> None:
    """Deletes an account. Its row stays, anonymised, because opponents' games refer to it."""
    keep_a_superuser(without=user)
    user = _lock_undeleted(user)
    user.deleted_at = timezone.now()
    # First, because a change of name locks the row against games that are ending.
    _deactivate(user, "deleted")
    AccessAttempt.objects.filter(username=user.username_key).delete()
    Block.objects.filter(Q(user=user) | Q(blocked=user)).delete()
    friends.forget(user)
    user.identities.all().delete()
    user.known_addresses.all().delete()
    Delivery.objects.filter(owner=user.pk).delete()
    user.username, user.display_name = f"deleted-{secrets.token_hex(6)}", "Deleted player"
    user.email, user.language, user.last_login, user.banned_until = "", None, None, None
    user.chat, user.invites_from = User.Chat.ON, User.InvitesFrom.ANYONE
    user.muted_until = None
    user.is_staff = user.is_superuser = False
    user.set_unusable_password()
    user.save()


def keep_a_superuser(*, without: User) -> None:
    """Raises Conflict if `without` is the last superuser who can sign in to the admin.

    It locks all superusers until the transaction ends, so that two cannot be removed at once.
    """
    able = User.objects.filter(is_superuser=True, is_staff=True, is_active=True).exclude(
        password__startswith=UNUSABLE_PASSWORD_PREFIX
    )
    if not able.filter(pk=without.pk).exists():
        return
    if list(able.order_by("pk").select_for_update(no_key=True)) == [without]:
        raise Conflict(_("This is the last superuser. Make another one first."), "last_superuser")


def _lock_undeleted(user: User) -> User:
    [user] = services.lock([user.pk])
    if user.deleted_at:
        raise Conflict(_("This account was deleted."), "deleted")
    return user


def _deactivate(user: User, reason: str) -> None:
    user.is_active = False
    user.save()
    tokens.revoke_all(user)
    user_removed.send(User, user=user, reason=reason)
    user_toggled.send(User, user=user)
