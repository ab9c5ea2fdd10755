"""Mail: asking for it, confirming the address, the digest, and stopping it."""

from contextlib import suppress
from datetime import timedelta
from uuid import UUID, uuid4

from django.conf import settings
from django.core import signing
from django.db import transaction
from django.utils import timezone
from rest_framework.exceptions import ValidationError

from accounts import services as accounts
from accounts.models import User
from core.api.refusals import LimitReached
from core.i18n import gettext as _
from core.i18n import ngettext
from core.outbound import mail
from core.outbound.models import Delivery
from core.outbound.outbox import Channel
from notifications import reachability
from notifications.alert_texts import matter_of, speaking_to
from notifications.models import Alert, MailChoice

CONFIRM_WITHIN = timedelta(days=3)
DIGEST_INTERVAL = timedelta(hours=1)


@transaction.atomic
def choose(*, user: User, email: bool) -> None:
    [user] = accounts.lock([user.pk])
    if email and not mail.is_on():
        raise ValidationError(
            {"email": _("This server sends no mail. Use push, or ask its staff.")}
        )
    if email and not user.email:
        raise ValidationError({"email": _("Give your account an email address first.")})
    choice = MailChoice.objects.update_or_create(user=user, defaults={"wanted": email})[0]
    if email and not choice.is_confirmed:
        _ask_to_confirm(user)
    reachability.update(user)


@transaction.atomic
def confirm(*, user: User, token: str) -> None:
    user = accounts.lock_caller(user)
    try:
        signing.loads(token, salt=_confirmation_salt(user), max_age=CONFIRM_WITHIN)
    except signing.BadSignature:
        advice = _(
            "This link has expired, or is for another account or address. Ask for a new one."
        )
        raise ValidationError({"token": advice}) from None
    MailChoice.objects.filter(user=user).update(confirmed=user.email)
    reachability.update(user)


def forget_address(user: User) -> None:
    choice = MailChoice.objects.filter(user=user)
    if choice.update(confirmed=""):
        reachability.update(user)
        if mail.is_on() and user.email and choice.filter(wanted=True).exists():
            # The change of address stands. They can ask for the letter again later.
            with suppress(LimitReached):
                _ask_to_confirm(user)


def reader_of(token: str) -> User | None:
    """The user whom an unsubscribe link was sent to."""
    with suppress(signing.BadSignature):
        return User.objects.filter(pk=_unsubscribe_signer().unsign(token), deleted_at=None).first()
    return None


def digests_due(limit: int) -> list[UUID]:
    due = Alert.objects.filter(mail_due__lte=timezone.now()).order_by("mail_due")
    return list(dict.fromkeys(due.values_list("user", flat=True)[:limit]))


@transaction.atomic
def gather(user_id: UUID) -> None:
    """Queues one digest of all the user's waiting alerts, if any of them is due."""
    choice = MailChoice.objects.select_for_update().filter(user=user_id).first()
    waiting, now = Alert.objects.filter(user=user_id).exclude(mail_due=None), timezone.now()
    due = waiting.filter(mail_due__lte=now)
    if choice and choice.last_digest_at and now < choice.last_digest_at + DIGEST_INTERVAL:
        due.update(mail_due=choice.last_digest_at + DIGEST_INTERVAL)
    elif choice and choice.in_force and any(map(matter_of, due)):
        alerts = list(waiting.values_list("pk", flat=True))
        DIGEST.put(uuid4(), receiver=user_id, owner=user_id, alerts=alerts)
        waiting.filter(pk__in=alerts).update(mail_due=None)
        choice.last_digest_at = now
        choice.save(update_fields=["last_digest_at"])
    else:
        due.update(mail_due=None)


def _ask_to_confirm(user: User) -> None:
    # Most providers deliver ana+1@ and Ana@ to the same person.
    name, _at, domain = user.email.casefold().rpartition("@")
    mail.count_letter("confirmation", f"{name.partition('+')[0]}@{domain}")
    CONFIRMING.put(uuid4(), receiver=user.pk, owner=user.pk, to=user.email)


def _confirmation_salt(user: User) -> str:
    return f"confirm/{user.pk}/{user.email}"


def _unsubscribe_signer() -> signing.Signer:
    return signing.Signer(salt="unsubscribe", sep=".")


def _send_confirmation(delivery: Delivery) -> None:
    if user := User.objects.filter(pk=delivery.receiver, email=delivery.payload["to"]).first():
        link = mail.link(f"/account#confirm={signing.dumps(0, salt=_confirmation_salt(user))}")
        with speaking_to(user):
            subject = _("Confirm your address for {site}", site=settings.SITE_NAME)
            letter = _(
                "{username} asked {site} to mail this address about invites, turns and results.\n"
                "If that is you, follow this link within three days:\n\n"
                "{link}\n\n"
                "Otherwise do nothing, and no such mail will come.\n",
                username=user.username,
                site=settings.SITE_NAME,
                link=link,
            )
        mail.send(user.email, subject, letter)


def _send_digest(delivery: Delivery) -> None:
    choice = MailChoice.objects.filter(user=delivery.owner).first()
    alerts = Alert.objects.filter(pk__in=delivery.payload["alerts"]).order_by("pk")
    if not (choice and choice.in_force and (matters := list(filter(None, map(matter_of, alerts))))):
        return
    # In the query, the token stays out of the request log.
    stop = mail.link(f"/unsubscribe?token={_unsubscribe_signer().sign(delivery.receiver)}")
    parts = [f"{matter.body}\n{mail.link(matter.path)}" for matter in matters]
    with speaking_to(choice.user):
        subject = _("{site}: {title}", site=settings.SITE_NAME, title=matters[0].title)
        if len(parts) > 1:
            subject = ngettext(
                "{site}: {count} thing waits",
                "{site}: {count} things wait",
                len(parts),
                site=settings.SITE_NAME,
            )
        parts.append(_("To stop these letters:\n{link}\n", link=stop))
    mail.send(
        choice.user.email,
        subject,
        "\n\n".join(parts),
        {"List-Unsubscribe": f"<{stop}>", "List-Unsubscribe-Post": "List-Unsubscribe=One-Click"},
    )


CONFIRMING = Channel("confirmations", _send_confirmation, 10, mail.CLAIM)
DIGEST = Channel("digests", _send_digest, 10, mail.CLAIM)
