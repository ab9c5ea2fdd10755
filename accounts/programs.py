"""What a user's programs need: personal tokens, and accounts that are marked as bots."""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from rest_framework.exceptions import PermissionDenied

from accounts import services, tokens
from accounts.callers import used_digests
from accounts.models import PersonalToken, User
from accounts.scopes import SCOPES, Scope
from accounts.signals import becoming_bot
from core.api.refusals import Unauthorized, require_room
from core.i18n import gettext as _

BATCH_SIZE = 500


def require_full(user: User) -> None:
    if user.kind != User.Kind.FULL:
        raise PermissionDenied(
            _("A guest cannot do this. Claim the account first."), "full_users_only"
        )


@transaction.atomic
def make_token(
    *, user: User, name: str, scopes: Sequence[Scope], expires_at: datetime | None = None
) -> tuple[PersonalToken, str]:
    require_full(user)
    # Else a request that raced with signing out everywhere would leave a token behind.
    if services.lock_caller(user).token_epoch != user.token_epoch:
        raise Unauthorized
    user.personal_tokens.filter(expires_at__lte=timezone.now()).delete()
    require_room("personal tokens", user.personal_tokens.all())
    scopes = [scope for scope in SCOPES if scope in scopes]
    signed = tokens.PersonalAccess()
    signed.payload.update(user_id=user.pk.hex, epoch=user.token_epoch, scope=scopes[-1])
    if expires_at:
        signed["exp"] = expires_at.timestamp()
    token = f"{tokens.PERSONAL}{signed}"
    row = user.personal_tokens.create(
        name=name, scopes=scopes, expires_at=expires_at, digest=tokens.digest_of(token)
    )
    _store_digests(user)
    return row, token


@transaction.atomic
def revoke_token(*, user: User, id: UUID) -> bool:
    services.lock([user.pk])
    found, _by_model = user.personal_tokens.filter(pk=id).delete()
    _store_digests(user)
    return bool(found)


def record_use() -> None:
    """Saves when personal tokens were last used.

    Each process does this every few seconds, so that no request waits for the write.
    """
    hour = timezone.now().replace(minute=0, second=0, microsecond=0)
    used = list(used_digests)
    used_digests.difference_update(used)
    for start in range(0, len(used), BATCH_SIZE):
        rows = PersonalToken.objects.filter(digest__in=used[start : start + BATCH_SIZE])
        for key in list(rows.exclude(last_used_at=hour).values_list("pk", flat=True)):
            PersonalToken.objects.filter(pk=key).update(last_used_at=hour)


@transaction.atomic
def become_bot(*, user: User) -> User:
    require_full(user)
    user = services.lock_caller(user)
    if not user.is_bot:
        becoming_bot.send(User, user=user)
        user.is_bot = True
        user.save(update_fields=["is_bot"])
    return user


def _store_digests(user: User) -> None:
    digests = " ".join(user.personal_tokens.values_list("digest", flat=True))
    User.objects.filter(pk=user.pk).update(token_digests=digests)
