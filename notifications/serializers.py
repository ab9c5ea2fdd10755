from base64 import b64decode
from typing import Any

from cryptography.hazmat.primitives.asymmetric import ec
from rest_framework import serializers as f

from accounts.models import User
from core.api.fields import Serializer
from core.outbound.guard import AddressField
from invites.serializers import InviteSerializer
from notifications import examples, push
from notifications.models import MailChoice, PushSubscription


class NewsSerializer(Serializer):
    type = f.ChoiceField(["invite", "game_started", "your_turn", "game_over"])
    invite = InviteSerializer(required=False)
    game = f.UUIDField(required=False)
    kind = f.CharField(required=False)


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
