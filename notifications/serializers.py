from base64 import b64decode
from typing import Any

from cryptography.hazmat.primitives.asymmetric import ec
from rest_framework import serializers as f

from accounts.models import User
from core.api.fields import Choice, Ignored, Serializer
from core.outbound.guard import AddressField
from core.outbound.models import Delivery
from invites.serializers import InviteSerializer
from notifications import examples, notices, push
from notifications.models import MailChoice, PushSubscription, Webhook


class NewsSerializer(Serializer):
    type = f.ChoiceField(notices.TYPES)
    invite = InviteSerializer(required=False)
    game = f.UUIDField(required=False)
    kind = f.CharField(required=False)
    tournament = f.UUIDField(required=False, help_text="If the game is part of one.")


@examples.CHOICES
class ChoicesSerializer(Serializer):
    email = f.BooleanField(required=False, help_text="Whether to be told by mail.")
    email_confirmed = f.BooleanField(read_only=True)
    push_key = f.CharField(read_only=True, help_text="The `applicationServerKey` for push.")


@examples.CONFIRM_MAIL
class ConfirmMailSerializer(Serializer):
    token = f.CharField(max_length=200)


class KeysSerializer(Serializer):
    p256dh = f.CharField(max_length=100)
    auth = f.CharField(max_length=30)

    def validate_p256dh(self, text: str) -> bytes:
        try:
            ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point := _decode(text, 65))
        except ValueError:
            raise f.ValidationError("This is not a public key on the curve P-256.") from None
        return point

    def validate_auth(self, text: str) -> bytes:
        return _decode(text, 16)


class SubscriptionSerializer(Serializer):
    id = f.UUIDField()
    endpoint = f.CharField()
    created_at = f.DateTimeField()


@examples.SUBSCRIBE
class SubscribeSerializer(Serializer):
    endpoint = AddressField()
    keys = KeysSerializer()
    expirationTime = Ignored("a browser's `PushSubscription`")


@examples.NEW_WEBHOOK
class NewWebhookSerializer(Serializer):
    url = AddressField()
    events = f.ListField(
        child=Choice(notices.TYPES),
        required=False,
        allow_null=True,
        allow_empty=False,
        max_length=20,
        help_text="The types of notice to send. By default all, even those of later versions.",
    )


class WebhookSerializer(Serializer):
    id = f.UUIDField()
    url = f.CharField()
    events = f.ListField(child=Choice(notices.TYPES))
    created_at = f.DateTimeField()
    enabled = f.BooleanField(help_text="A test that succeeds switches it on again.")
    disabled_reason = f.CharField(allow_null=True)


class WebhookWithSecretSerializer(WebhookSerializer):
    secret = f.CharField(help_text="For checking signatures. It is shown only this once.")


class DeliverySerializer(Serializer):
    id = f.CharField(help_text="Its `webhook-id`.")
    type = f.CharField(help_text="A notice's type, or `test`.")
    created_at = f.DateTimeField()
    status = f.ChoiceField(["pending", "delivered", "failed"])
    attempts = f.IntegerField()
    last_error = f.CharField(allow_null=True)
    next_attempt_at = f.DateTimeField(allow_null=True)


def present_webhook(row: Webhook) -> dict[str, Any]:
    return {
        "id": row.pk,
        "url": row.url,
        "events": row.types,
        "created_at": row.created_at,
        "enabled": row.enabled,
        "disabled_reason": row.disabled_reason or None,
    }


def present_delivery(row: Delivery) -> dict[str, Any]:
    return {
        "id": row.key,
        "type": row.payload["type"],
        "created_at": row.created_at,
        "status": "pending" if row.due_at else "failed" if row.last_error else "delivered",
        "attempts": row.attempts,
        "last_error": row.last_error or None,
        "next_attempt_at": row.due_at,
    }


def present_choices(user: User) -> dict[str, Any]:
    choice = MailChoice.objects.filter(user=user).first() or MailChoice(user=user)
    return {
        "email": choice.wanted,
        "email_confirmed": choice.is_confirmed,
        "push_key": push.public_key(),
    }


def present_subscription(row: PushSubscription) -> dict[str, Any]:
    return {"id": row.pk, "endpoint": row.endpoint, "created_at": row.created_at}


def _decode(text: str, length: int) -> bytes:
    try:
        found = b64decode(f"{text}==", altchars=b"-_")
    except ValueError:
        found = b""
    if len(found) != length:
        raise f.ValidationError(f"This must be {length} bytes, in base64url.")
    return found
