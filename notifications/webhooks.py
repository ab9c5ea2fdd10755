"""Notices for programs that hold no connection open, signed as Standard Webhooks specifies."""

import secrets
from base64 import b64encode
from collections.abc import Callable, Iterable, Sequence
from datetime import timedelta
from operator import itemgetter
from typing import Any
from uuid import UUID

import orjson
import standardwebhooks
from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone, translation
from rest_framework.exceptions import NotFound

from accounts import services as accounts
from accounts.models import User
from accounts.programs import require_full
from accounts.serializers import present_user
from core.api.codec import dumps
from core.api.refusals import LimitReached, require_room
from core.i18n import gettext as _
from core.i18n import ngettext
from core.i18n.catalogues import ENGLISH
from core.outbound import address_guard, mail
from core.outbound.http_client import Unreachable
from core.outbound.models import Delivery
from core.outbound.outbox import Channel, Refused
from games.models import Game
from invites.models import Invite
from notifications import notices
from notifications.models import Webhook
from notifications.notices import NewsShape

TEST = "test"
ANSWER_SECONDS = 15
MAX_WAITING = 1000
MAX_LISTED = 50
TESTS_A_MINUTE = 10
SWITCH_OFF_AFTER = timedelta(days=3)

# Why a webhook is off, as it is stored. `present_webhook` translates these.
ANSWERED_GONE = "It answered 410, which asks for no more calls."
KEPT_FAILING = "Every call failed for three days. The last time, "
SIGNED_OUT = "Your password was changed, or you were signed out everywhere."
RESTORED = "The server was restored from a backup."


@transaction.atomic
def add(*, user: User, url: str, events: Sequence[str] | None = None) -> Webhook:
    require_full(user)
    user = accounts.lock_caller(user)
    require_room("webhooks", user.webhooks.all())
    webhook = user.webhooks.create(
        url=url,
        events=events and [type for type in notices.TYPES if type in events],
        secret=f"whsec_{b64encode(secrets.token_bytes(32)).decode()}",
    )
    _update_has_webhooks(user)
    return webhook


def find(*, user: User, id: UUID) -> Webhook:
    if webhook := user.webhooks.filter(pk=id).first():
        return webhook
    raise NotFound(_("You have no such webhook."))


@transaction.atomic
def remove(*, user: User, id: UUID) -> None:
    [user] = accounts.lock([user.pk])
    find(user=user, id=id).delete()
    _deliveries(id).delete()
    _update_has_webhooks(user)


@transaction.atomic
def send_test(*, user: User, id: UUID) -> Delivery:
    webhook = find(user=accounts.lock_caller(user), id=id)
    lately = _deliveries(id).filter(created_at__gt=timezone.now() - timedelta(minutes=1))
    if settings.THROTTLE and lately.filter(payload__type=TEST).count() >= TESTS_A_MINUTE:
        advice = ngettext(
            "A webhook takes {count} test a minute.",
            "A webhook takes {count} tests a minute.",
            TESTS_A_MINUTE,
        )
        raise LimitReached(advice, wait=60)
    # The owner's wish outranks a Retry-After.
    _deliveries(id).filter(pauses_receiver=True).update(pauses_receiver=False)
    return _deliveries(id).get(key=_queue(webhook, NewsShape(TEST)))


def recent_deliveries(webhook: Webhook) -> QuerySet[Delivery]:
    newest = _deliveries(webhook.pk).order_by("-id").values("pk")[:MAX_LISTED]
    return Delivery.objects.filter(pk__in=newest).order_by("-id")


def pause_resume_or_forget(user: User) -> None:
    """Updates a user's webhooks after a ban, its end or a deletion. Their row must be locked."""
    if not user.is_active:
        CHANNEL.waiting.filter(owner=user.pk).delete()
    if user.deleted_at:
        user.webhooks.all().delete()
    _update_has_webhooks(user)


@transaction.atomic
def switch_off_all(user: User, reason: str) -> None:
    """Switches the user's webhooks off, each until a new test of it succeeds.

    The reason is a sentence for the owner. A webhook that is already off keeps its own.
    """
    [user] = accounts.lock([user.pk])
    for webhook in user.webhooks.all():
        _switch_off(webhook, reason)
    # A test that was asked for earlier, perhaps by a thief, must not switch one on again.
    CHANNEL.waiting.filter(owner=user.pk, payload__type=TEST).delete()


def tell(users: Iterable[UUID], *news: NewsShape) -> None:
    """Queues notices, without waiting for a lock. Call it in the transaction that causes them."""
    for webhook in Webhook.objects.filter(user__in=users, user__is_active=True, disabled_reason=""):
        for notice in news:
            if notice.type in webhook.types:
                _queue(webhook, notice)


def tell_of_game(game: Game, users: Iterable[UUID]) -> None:
    """Queues notices for users whose game has just started or ended, or whose turn has come."""
    for user in users:
        happened = {
            "game_started": game.seq == 0,
            "your_turn": any(game.places[seat].since for seat in game.seats_of(user)),
            "game_over": game.over,
        }
        tell([user], *(notices.of_game(type, game) for type, so in happened.items() if so))


def tell_of_invite(invite: Invite) -> None:
    if users := [s.user.pk for s in invite.seats.all() if s.user and s.user.has_webhooks]:
        # This runs in the request of whoever changed the invite, whose language must not leak.
        with translation.override(ENGLISH):
            tell(users, notices.of_invite(invite, mail.link("")))


def _replace_users(invite: dict[str, Any], replacement: Callable[[Any], object]) -> None:
    invite["host"] = replacement(invite["host"])
    for seat in invite["seats"]:
        seat["user"] = seat["user"] and replacement(seat["user"])


def _body_of(delivery: Delivery) -> str:
    message = orjson.loads(delivery.payload["body"])
    if invite := message["data"].get("invite"):
        _replace_users(invite, lambda key: present_user(User.objects.get(pk=key)))
    return dumps(message).decode()


def _queue(webhook: Webhook, notice: NewsShape) -> str:
    key, data = f"msg_{secrets.token_hex(16)}", orjson.loads(dumps(notice))
    if "invite" in data:
        # A message waits with only the users' ids, so that no name outlasts its account.
        _replace_users(data["invite"], itemgetter("id"))
    type = data.pop("type")
    body = dumps({"type": type, "timestamp": timezone.now(), "data": data}).decode()
    CHANNEL.put(key, receiver=webhook.pk, owner=webhook.user_id, type=type, body=body)
    _keep_newest(CHANNEL.waiting.filter(receiver=webhook.pk), MAX_WAITING)
    return key


def _send(delivery: Delivery) -> None:
    webhook = Webhook.objects.filter(pk=delivery.receiver, user__is_active=True).first()
    is_test = delivery.payload["type"] == TEST
    if not (webhook and (webhook.enabled or is_test)):
        # It was queued in the very moment that the webhook stopped.
        delivery.delete()
        return
    _keep_newest(_deliveries(webhook.pk).filter(due_at=None), MAX_LISTED)
    try:
        _post(webhook, delivery)
    except (Unreachable, Refused) as trouble:
        _note_failure(webhook, str(trouble))
        raise
    if is_test or webhook.failing_since:
        _note_success(webhook, delivery)


def _post(webhook: Webhook, delivery: Delivery) -> None:
    body, now = _body_of(delivery), timezone.now()
    headers = {
        "Content-Type": "application/json",
        "webhook-id": delivery.key,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": standardwebhooks.Webhook(webhook.secret).sign(delivery.key, now, body),
    }
    status, retry_after = address_guard.post(
        webhook.url, body.encode(), headers, seconds=ANSWER_SECONDS
    )
    if status == 410:
        _switch_off(webhook, ANSWERED_GONE)
        raise Refused("it answered 410")
    if status >= 300:
        raise Unreachable(f"it answered {status}", retry_after=retry_after)


def _note_failure(webhook: Webhook, error: str) -> None:
    if webhook.failing_since is None:
        Webhook.objects.filter(pk=webhook.pk).update(failing_since=timezone.now())
    elif timezone.now() - webhook.failing_since >= SWITCH_OFF_AFTER:
        _switch_off(webhook, f"{KEPT_FAILING}{error}.")


@transaction.atomic
def _note_success(webhook: Webhook, delivery: Delivery) -> None:
    [user] = accounts.lock([webhook.user_id])
    row = user.webhooks.filter(pk=webhook.pk)
    row.update(failing_since=None)
    if delivery.payload["type"] == TEST and CHANNEL.about(delivery.key).exists():
        row.update(disabled_reason="")
        _update_has_webhooks(user)
        # Its owner has mended it, and should not wait hours for the next retries.
        resting = CHANNEL.waiting.filter(receiver=webhook.pk, sending=False)
        resting.filter(due_at__gt=timezone.now()).update(due_at=timezone.now())


@transaction.atomic
def _switch_off(webhook: Webhook, reason: str) -> None:
    [user] = accounts.lock([webhook.user_id])
    if user.webhooks.filter(pk=webhook.pk, disabled_reason="").update(disabled_reason=reason):
        _update_has_webhooks(user)
        _keep_newest(_deliveries(webhook.pk), MAX_LISTED)
        CHANNEL.give_up(webhook.pk, "the webhook was switched off")


def _update_has_webhooks(user: User) -> None:
    """Updates `User.has_webhooks`, which saves a move a query. The user's row must be locked."""
    user.has_webhooks = user.is_active and user.webhooks.filter(disabled_reason="").exists()
    User.objects.filter(pk=user.pk).update(has_webhooks=user.has_webhooks)


def _deliveries(webhook_id: UUID) -> QuerySet[Delivery]:
    return Delivery.objects.filter(channel=CHANNEL.name, receiver=webhook_id)


def _keep_newest(rows: QuerySet[Delivery], most: int) -> None:
    """Deletes all but the newest rows. It skips locked ones, so that no move waits for them."""
    if older := list(rows.order_by("-id").values_list("pk", flat=True)[most:]):
        with transaction.atomic():
            free = Delivery.objects.filter(pk__in=older).select_for_update(skip_locked=True)
            Delivery.objects.filter(pk__in=list(free.values_list("pk", flat=True))).delete()


CHANNEL = Channel(
    "webhooks", _send, max_attempts=16, claim=timedelta(seconds=2 * ANSWER_SECONDS), own=True
)
