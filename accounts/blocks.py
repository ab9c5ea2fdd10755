"""A block keeps two people from sitting down together. It never touches a game that has started."""

from collections.abc import Iterable
from uuid import UUID

from django.db import transaction
from django.db.models import Q
from rest_framework.exceptions import PermissionDenied, ValidationError

from accounts import names, services
from accounts.models import Block, User
from accounts.signals import user_blocked
from core.api.refusals import require_room
from core.i18n import gettext as _


@transaction.atomic
def block(*, user: User, other: User) -> None:
    if other == user:
        raise ValidationError({"username": _("You cannot block yourself.")})
    services.lock_caller(user, other)
    require_room("blocks", user.blocks.exclude(blocked=other))
    Block.objects.get_or_create(user=user, blocked=other)
    user_blocked.send(User, user=user, blocked=other)


def unblock(*, user: User, username: str) -> None:
    user.blocks.filter(blocked__username_key=names.fold(username)).delete()


def kept_apart_from(user: User) -> set[UUID]:
    pairs = Block.objects.filter(Q(user=user) | Q(blocked=user)).values_list("user", "blocked")
    return {pk for pair in pairs for pk in pair} - {user.pk}


def require_none_between(users: Iterable[User | None]) -> None:
    table = {user for user in users if user}
    if len(table) > 1 and Block.objects.filter(user__in=table, blocked__in=table).exists():
        # It does not say who blocked whom.
        raise PermissionDenied(_("There is a block between two of these players."), "blocked")
