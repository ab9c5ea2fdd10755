"""Changing a password, and resetting one by a link."""

from uuid import UUID

from axes.models import AccessAttempt
from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.utils import translation
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request

from accounts import services, tokens
from accounts.models import User
from core.api.refusals import Conflict, LimitReached
from core.i18n import gettext as _
from core.i18n import language_of
from core.outbound import mail
from core.outbound.models import Delivery
from core.outbound.outbox import Channel

MAX_ATTEMPTS = 10
MAX_LINKS = 50
"""The limit on links in one email.

The oldest accounts come first, so that a stranger's cannot crowd out the owner's.
"""


def change(
    *, request: Request, user: User, session: str, new_password: str, password: str = ""
) -> None:
    """Changes the password, and revokes every token but those of this session."""
    if user.is_guest:
        raise Conflict(_("A guest has no password. Claim the account instead."), "is_guest")
    services.confirm_password(request=request, user=user, password=password)
    _set_password(user, make_password(new_password), keep=session)


def ask_for_reset(*, email: str) -> None:
    """Queues the mail, so that the answer is the same, and as quick, for an unknown address."""
    if mail.is_on() and (owners := _accounts_at(email)):
        RESET_MAIL.put(owners[0].pk, owner=owners[0].pk, language=translation.get_language())


def reset_path(user: User) -> str:
    # After the #, the token stays out of every log.
    return f"/account#token={user.pk.hex}.{default_token_generator.make_token(user)}"


def owner_of_link(*, token: str) -> User:
    """The user whose password this link resets. Raises if the link no longer works."""
    key, _dot, proof = token.partition(".")
    try:
        user = User.objects.get(pk=UUID(key), is_active=True)
    except (ValueError, User.DoesNotExist):
        user = None
    if user is None or not default_token_generator.check_token(user, proof):
        raise ValidationError({"token": _("This link has expired or was already used. Ask again.")})
    return user


def reset(*, token: str, new_password: str) -> None:
    user = owner_of_link(token=token)
    _set_password(user, make_password(new_password))
    # Whoever forgot their password has probably locked themselves out by guessing.
    AccessAttempt.objects.filter(username=user.username_key).delete()


def _accounts_at(email: str) -> list[User]:
    found = User.objects.filter(email__iexact=email, is_active=True, kind=User.Kind.FULL)
    # PostgreSQL also matches lookalikes such as a dotless i, which are other people's addresses.
    same = [
        user
        for user in found.order_by("joined_at")
        if _ascii_lower(user.email) == _ascii_lower(email)
    ]
    return same[:MAX_LINKS]


def _ascii_lower(email: str) -> str:
    """The address with only its ASCII letters in lower case."""
    return email.encode().lower().decode()


def _send_reset_mail(delivery: Delivery) -> None:
    """Sends one email with a reset link for each account at the address.

    A stranger who uses up the day's emails has thus sent the owner a link that lasts a day. That is
    also why ana+1@ is counted apart from ana@: its emails hold no link for her.
    """
    asker = User.objects.filter(pk=delivery.key).exclude(email="").first()
    if not (asker and (owners := _accounts_at(asker.email))):
        return
    if delivery.attempts == 1:
        try:
            mail.count_letter("reset", _ascii_lower(asker.email))
        except LimitReached:
            return
    # Whoever asked is most likely the reader, so their page's language is the second choice.
    asked_in = language_of(delivery.payload.get("language"))
    with translation.override(language_of(owners[0].language, asked_in)):
        subject = _("Reset your {site} password", site=settings.SITE_NAME)
        letter = _letter_for(owners)
    mail.send(owners[0].email, subject, letter)


def _letter_for(owners: list[User]) -> str:
    paragraphs = [
        _(
            "Somebody asked to reset a password on {site}. A link works once, for 24 hours.",
            site=settings.SITE_NAME,
        ),
        *(
            _("For {name}:", name=user.username) + "\n" + mail.link(reset_path(user))
            for user in owners
        ),
        _("If that was not you, do nothing. Your password stays as it is."),
    ]
    return "\n\n".join(paragraphs) + "\n"


RESET_MAIL = Channel("mail", _send_reset_mail, MAX_ATTEMPTS, mail.CLAIM)


@transaction.atomic
def _set_password(user: User, hashed: str, keep: str = "") -> None:
    # Only over the password that was checked, so that a link used twice at once works once.
    if not User.objects.filter(pk=user.pk, password=user.password, is_active=True).update(
        password=hashed
    ):
        raise Conflict(
            _("The password has just been changed by another request."), "password_changed"
        )
    tokens.revoke_all(user, keep=keep)
