"""Web push: RFC 8030, with the encryption of RFC 8291 and the VAPID key of RFC 8292."""

import hmac
import math
import time
from base64 import urlsafe_b64encode
from collections.abc import Sequence
from datetime import timedelta
from functools import lru_cache
from typing import cast
from urllib.parse import urlsplit
from uuid import UUID

import http_ece
import jwt
from cryptography.hazmat.primitives import serialization as keys
from cryptography.hazmat.primitives.asymmetric import ec
from django.db import transaction
from django.utils import timezone

from accounts import services as accounts
from accounts.models import User
from core.api.codec import dumps
from core.api.refusals import require_room
from core.outbound import address_guard, own_names
from core.outbound.http_client import Unreachable
from core.outbound.models import Delivery
from core.outbound.outbox import Channel, Refused
from notifications import reachability
from notifications.alert_texts import matter_of
from notifications.models import Alert, PushKey, PushSubscription

MAX_TTL_SECONDS = 3 * 86400
TIMEOUT_SECONDS = 5
TOKEN_SECONDS = 6 * 3600
"""How long one VAPID token is used. Apple asks for an hour or more, and RFC 8292 allows a day."""


@transaction.atomic
def subscribe(*, user: User, endpoint: str, p256dh: bytes, auth: bytes) -> PushSubscription:
    """Saves a browser's subscription, and takes it from whoever signed in there before."""
    others = PushSubscription.objects.filter(endpoint=endpoint, auth=auth).exclude(user=user)
    former = list(User.objects.filter(pk__in=others.values("user")))
    user = accounts.lock_caller(user, *former)
    others.delete()
    for owner in former:
        reachability.update(owner)
    require_room("push subscriptions", user.push_subscriptions.exclude(endpoint=endpoint))
    subscription, _ = user.push_subscriptions.update_or_create(
        endpoint=endpoint, defaults={"p256dh": p256dh, "auth": auth}
    )
    reachability.update(user)
    return subscription


@transaction.atomic
def unsubscribe(*, user: User, id: UUID) -> bool:
    accounts.lock([user.pk])
    found, _ = user.push_subscriptions.filter(pk=id).delete()
    reachability.update(user)
    return bool(found)


def queue(alerts: Sequence[Alert], *, after: timedelta) -> None:
    """Queues alerts, each of another user, for all of that user's browsers."""
    alert_of = {alert.user_id: alert.pk for alert in alerts}
    for key, user in PushSubscription.objects.filter(user__in=alert_of).values_list("pk", "user"):
        PUSH.put(f"{key}/{alert_of[user]}", after=after, receiver=key, owner=user)


def public_key() -> str:
    point = (
        _key().public_key().public_bytes(keys.Encoding.X962, keys.PublicFormat.UncompressedPoint)
    )
    return urlsafe_b64encode(point).decode().rstrip("=")


def _key() -> ec.EllipticCurvePrivateKey:
    def new() -> str:
        form = keys.Encoding.PEM, keys.PrivateFormat.PKCS8, keys.NoEncryption()
        return ec.generate_private_key(ec.SECP256R1()).private_bytes(*form).decode()

    pem = PushKey.objects.get_or_create(pk=1, defaults={"pem": new})[0].pem
    return cast(ec.EllipticCurvePrivateKey, keys.load_pem_private_key(pem.encode(), None))


def _send(delivery: Delivery) -> None:
    subscription = PushSubscription.objects.filter(pk=delivery.receiver).first()
    alert = Alert.objects.filter(pk=int(delivery.key.partition("/")[2])).first()
    if not (subscription and alert and (matter := matter_of(alert))):
        return
    # The id in its page's address, so that later news of one thing replaces the earlier.
    about = matter.path.rpartition("/")[2]
    message = {"type": alert.type, "title": matter.title, "body": matter.body}
    content = http_ece.encrypt(
        dumps(message | {"url": matter.path, "tag": about}),
        private_key=ec.generate_private_key(ec.SECP256R1()),
        dh=bytes(subscription.p256dh),
        auth_secret=bytes(subscription.auth),
    )
    endpoint, headers = subscription.endpoint, _headers(subscription.endpoint, alert)
    # The service can read the topic, so it is not the game's id.
    topic = hmac.new(bytes(subscription.auth), about.encode(), "sha256").hexdigest()[:32]
    reply = address_guard.post(
        endpoint, content, headers | {"Topic": topic}, seconds=TIMEOUT_SECONDS
    )
    if reply.status == 400:
        # Apple's service is reported to refuse topics that RFC 8030 allows.
        reply = address_guard.post(endpoint, content, headers, seconds=TIMEOUT_SECONDS)
    if reply.status in (404, 410):
        unsubscribe(user=subscription.user, id=subscription.pk)
    elif reply.status >= 500 or reply.status == 429:
        raise Unreachable(f"it answered {reply.status}", retry_after=reply.retry_after)
    elif reply.status >= 300:
        raise Refused(f"it answered {reply.status}")


def _headers(endpoint: str, alert: Alert) -> dict[str, str]:
    address, key = urlsplit(endpoint), public_key()
    # It is valid for one period more than it is used, in case the service's clock is ahead.
    expires = (int(time.time()) // TOKEN_SECONDS + 2) * TOKEN_SECONDS
    token = _token(f"{address.scheme}://{address.netloc}", own_names.contact(), expires, key)
    return {
        "Authorization": f"vapid t={token}, k={key}",
        "Content-Encoding": "aes128gcm",
        "Content-Type": "application/octet-stream",
        "TTL": str(_seconds_to_live(alert)),
        "Urgency": "high",
    }


@lru_cache(maxsize=256)
def _token(service: str, contact: str, expires: int, key: str) -> str:
    """Signs a VAPID token. `key` is an argument only so that a new key misses the cache."""
    return jwt.encode({"aud": service, "exp": expires, "sub": contact}, _key(), "ES256")


def _seconds_to_live(alert: Alert) -> int:
    """The message's TTL. It is of no use after the turn's deadline, or the invite's."""
    if game := alert.game:
        deadline = None if game.over else game.deadline_of(game.seats_of(alert.user)[0])
    else:
        deadline = alert.invite.expires_at if alert.invite else None
    left = math.ceil((deadline - timezone.now()).total_seconds()) if deadline else math.inf
    return int(max(1, min(left, MAX_TTL_SECONDS)))


PUSH = Channel("push", _send, max_attempts=10, claim=timedelta(seconds=3 * TIMEOUT_SECONDS))
