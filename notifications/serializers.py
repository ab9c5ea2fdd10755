"""What the notification routes accept and answer."""

from base64 import b64decode
from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from cryptography.hazmat.primitives.asymmetric import ec
from rest_framework import serializers as f

from accounts.models import User
from accounts.serializers import CLAIMING, FROM_LETTER, MAILED_TOKEN
from core.api.examples import example, examples
from core.api.fields import Choice, Ignored, Serializer
from core.api.shapes import Shape, one_of
from core.i18n import gettext as _
from core.outbound.address_guard import AddressField
from core.outbound.models import Delivery
from notifications import notices, push, webhooks
from notifications.models import MailChoice, PushSubscription, Webhook


class StreamQuery(Serializer):
    chat = f.BooleanField(default=False, help_text="Also send `chat` notices of unread messages.")


@examples(
    example("Mail on", {"email": True}, "The account needs an address.", after=[CLAIMING]),
    example("Mail off", {"email": False}),
)
class ChoicesSerializer(Serializer):
    email = f.BooleanField(source="wanted", required=False, help_text="Whether to be told by mail.")
    email_confirmed = f.BooleanField(source="is_confirmed", read_only=True)
    push_key = f.SerializerMethodField(help_text="The `applicationServerKey` for push.")

    def get_push_key(self, choice: MailChoice) -> str:
        return push.public_key()


@examples(
    example(
        "From the link",
        {"token": MAILED_TOKEN},
        FROM_LETTER,
        after=[CLAIMING, "PATCH /api/v1/me/notifications"],
    )
)
class ConfirmMailSerializer(Serializer):
    token = f.CharField(max_length=200)


class KeysSerializer(Serializer):
    p256dh = f.CharField(max_length=100)
    auth = f.CharField(max_length=30)

    def validate_p256dh(self, text: str) -> bytes:
        try:
            ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point := _decode(text, 65))
        except ValueError:
            raise f.ValidationError(_("This is not a public key on the curve P-256.")) from None
        return point

    def validate_auth(self, text: str) -> bytes:
        return _decode(text, 16)


@examples(
    example(
        "A browser",
        {
            "endpoint": "<browser's endpoint>",
            "keys": {"p256dh": "<browser's p256dh>", "auth": "<browser's auth>"},
        },
        "Only a browser can make these. Send the JSON of what `pushManager.subscribe()` gives for "
        "the `push_key` of `GET /api/v1/me/notifications`.",
    )
)
class SubscribeSerializer(Serializer):
    endpoint = AddressField()
    keys = KeysSerializer()
    expirationTime = Ignored("a browser's `PushSubscription`")


@examples(
    example(
        "Turns and invites",
        {"url": "<receiver's address>", "events": ["invite", "your_turn"]},
        "Guests have no webhooks. Give an https address of your own.",
        after=[CLAIMING],
    )
)
class NewWebhookSerializer(Serializer):
    url = AddressField()
    events = f.ListField(
        child=Choice(notices.TYPES),
        required=False,
        allow_null=True,
        allow_empty=False,
        max_length=20,
        help_text="The types of notice to send. By default, all but `tournament`.",
    )


class SubscriptionShape(Shape):
    id: UUID
    endpoint: str
    created_at: datetime


class WebhookShape(Shape):
    id: UUID
    url: str
    events: list[Annotated[str, one_of(notices.TYPES)]]
    created_at: datetime
    enabled: Annotated[bool, "A test that succeeds switches it on again."]
    disabled_reason: str | None


class WebhookWithSecretShape(WebhookShape):
    secret: Annotated[str, "For checking signatures. It is shown only this once."]


class DeliveryShape(Shape):
    id: Annotated[str, "Its `webhook-id`."]
    type: Annotated[str, "A notice's type, or `test`."]
    created_at: datetime
    status: Annotated[str, one_of(["pending", "delivered", "failed"])]
    attempts: int
    last_error: str | None
    next_attempt_at: datetime | None


def present_webhook(row: Webhook) -> WebhookShape:
    return WebhookShape(
        id=row.pk,
        url=row.url,
        events=row.types,
        created_at=row.created_at,
        enabled=row.enabled,
        disabled_reason=_translated_reason(row.disabled_reason) or None,
    )


def present_delivery(row: Delivery) -> DeliveryShape:
    return DeliveryShape(
        id=row.key,
        type=row.payload["type"],
        created_at=row.created_at,
        status="pending" if row.due_at else "failed" if row.last_error else "delivered",
        attempts=row.attempts,
        last_error=row.last_error or None,
        next_attempt_at=row.due_at,
    )


def present_choices(user: User) -> dict[str, Any]:
    choice = MailChoice.objects.filter(user=user).first() or MailChoice(user=user)
    return ChoicesSerializer(choice).data


def present_subscription(row: PushSubscription) -> SubscriptionShape:
    return SubscriptionShape(row.pk, row.endpoint, row.created_at)


def _translated_reason(stored: str) -> str:
    """A reason is stored in English. The error that it may quote stays in English."""
    if stored.startswith(webhooks.KEPT_FAILING):
        error = stored.removeprefix(webhooks.KEPT_FAILING).removesuffix(".")
        return _("Every call failed for three days. The last time, {error}.", error=error)
    return {
        webhooks.ANSWERED_GONE: _("It answered 410, which asks for no more calls."),
        webhooks.SIGNED_OUT: _("Your password was changed, or you were signed out everywhere."),
        webhooks.RESTORED: _("The server was restored from a backup."),
    }.get(stored, stored)


def _decode(text: str, length: int) -> bytes:
    try:
        found = b64decode(f"{text}==", altchars=b"-_")
    except ValueError:
        found = b""
    if len(found) != length:
        raise f.ValidationError(_("This must be {length} bytes, in base64url.", length=length))
    return found
