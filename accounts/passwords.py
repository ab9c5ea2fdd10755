"""Changing a password, and resetting one by email."""

from datetime import timedelta
from uuid import UUID

from axes.models import AccessAttempt
from django.contrib.auth.hashers import make_password
from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request

from accounts import services, tokens
from accounts.models import User
from core.api.refusals import Conflict
from core.outbound import mail
from core.outbound.outbox import Channel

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
    for user in owners:
        RESET_MAIL.put(user.pk, owner=user.pk)


def reset(*, token: str, new_password: str) -> None:
    key, _, proof = token.partition(".")
    try:
        user = User.objects.get(pk=UUID(key), is_active=True)
    except (ValueError, User.DoesNotExist):
        user = None
    if user is None or not default_token_generator.check_token(user, proof):
        raise ValidationError({"token": "This link has expired or was already used. Ask again."})
    _replace(user, make_password(new_password))
    # Forgetting a password is how people get locked out.
    AccessAttempt.objects.filter(username=user.username_key).delete()


def send_reset_mail(user_id: UUID) -> None:
    if user := User.objects.filter(pk=user_id).exclude(email="").first():
        # After the #, the token stays out of every log.
        link = mail.link(f"/account#token={user.pk.hex}.{default_token_generator.make_token(user)}")
        letter = LETTER.format(username=user.username, link=link)
        mail.send(user.email, "Reset your Parlour password", letter)


RESET_MAIL = Channel("mail", lambda due: send_reset_mail(UUID(due.key)), MOST_ATTEMPTS, CLAIM)


@transaction.atomic
def _replace(user: User, hashed: str, keep: str = "") -> None:
    # Only over the password that was checked, so that a link used twice at once works once.
    if not User.objects.filter(pk=user.pk, password=user.password, is_active=True).update(
        password=hashed
    ):
        raise Conflict("The password has just been changed by another request.", "password_changed")
    tokens.revoke_all(user, keep=keep)
