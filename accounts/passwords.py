"""Changing a password, and resetting one by email."""

from datetime import datetime, timedelta
from uuid import UUID

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.contrib.auth.tokens import default_token_generator
from django.core.mail import send_mail
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request

from accounts import services, tokens
from accounts.errors import Conflict
from accounts.models import ResetMail, User

CLAIM = timedelta(minutes=1)
MOST_ATTEMPTS = 10
LETTER = """\
Somebody asked to reset the password of {username} on Parlour. This link works once, for an hour:

{link}

If that was not you, do nothing. Your password stays as it is.
"""


def change(
    *, request: Request, user: User, session: str, new_password: str, password: str = ""
) -> None:
    """Every token dies but those of the session that asks."""
    if user.is_guest:
        raise Conflict("A guest has no password. Claim the account instead.", "is_guest")
    services.confirm_password(request=request, user=user, password=password)
    _replace(user, make_password(new_password), keep=session)


def ask_for_reset(*, email: str) -> None:
    """Queues the mail, so that the answer is the same, and as quick, for an unknown address."""
    owners = User.objects.filter(email__iexact=email, is_active=True, kind=User.Kind.FULL)
    ResetMail.objects.bulk_create([ResetMail(user=user) for user in owners], ignore_conflicts=True)


def reset(*, token: str, new_password: str) -> None:
    key, _, proof = token.partition(".")
    try:
        user = User.objects.get(pk=UUID(key), is_active=True)
    except (ValueError, User.DoesNotExist):
        user = None
    if user is None or not default_token_generator.check_token(user, proof):
        raise ValidationError({"token": "This link has expired or was already used. Ask again."})
    _replace(user, make_password(new_password))


def mails_due(limit: int) -> list[UUID]:
    return list(
        ResetMail.objects.filter(due_at__lte=timezone.now()).values_list("pk", flat=True)[:limit]
    )


def send_reset_mail(user_id: UUID) -> None:
    mail, now = ResetMail.objects.filter(pk=user_id), timezone.now()
    if not mail.filter(due_at__lte=now).update(due_at=now + CLAIM, attempts=F("attempts") + 1):
        return
    user = User.objects.get(pk=user_id)
    if user.email and mail.filter(attempts__lte=MOST_ATTEMPTS).exists():
        # Never from the request's Host header. After the #, the token stays out of every log.
        site = settings.PUBLIC_URL or f"http://127.0.0.1:{settings.PORT}"
        link = f"{site}/account#token={user.pk.hex}.{default_token_generator.make_token(user)}"
        letter = LETTER.format(username=user.username, link=link)
        send_mail("Reset your Parlour password", letter, None, [user.email])
    mail.delete()


def postpone_mail(user_id: UUID, until: datetime) -> None:
    ResetMail.objects.filter(pk=user_id).update(due_at=until)


@transaction.atomic
def _replace(user: User, hashed: str, keep: str = "") -> None:
    # Only over the password that was checked, so that a link used twice at once works once.
    if not User.objects.filter(pk=user.pk, password=user.password, is_active=True).update(
        password=hashed
    ):
        raise Conflict("The password has just been changed by another request.", "password_changed")
    tokens.revoke_all(user, keep=keep)
