"""What this app does when another tells it something, and adds to the worker."""

from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db.models import Q
from django.dispatch import receiver
from django.utils import timezone

from accounts.models import User
from accounts.signals import email_changed, exporting, tokens_revoked, user_toggled
from core.db.batches import columns
from core.db.prepared import Probe
from core.jobs import registry as jobs
from core.jobs.chores import Chore, deletion, listing_chores
from core.jobs.registry import Backlog, Job
from core.outbound.models import Delivery, Mailbox
from core.outbound.outbox import FAILURES_KEPT
from games.models import Game
from games.signals import news_for_webhooks
from invites.models import Invite
from invites.signals import invite_changed
from notifications import alerts, bulletins, emails, push, reachability, webhooks
from notifications.models import Alert, MailChoice
from notifications.serializers import present_choices, present_subscription, present_webhook

_news, _mail = Backlog(Game.objects.all(), "news_due"), Backlog(Alert.objects.all(), "mail_due")
jobs.add(
    Job(
        "alerts",
        alerts.due,
        alerts.review_game,
        alerts.postpone,
        0.3,
        _news,
        only_if=[Probe(*_news)],
    ),
    Job("gathering", emails.digests_due, emails.gather, backlog=_mail, only_if=[Probe(*_mail)]),
    emails.CONFIRMING.job,
    emails.DIGEST.job,
    push.PUSH.job,
    webhooks.CHANNEL.job,
)


@receiver(invite_changed)
def alert_guests(invite: Invite, **_: object) -> None:
    alerts.review_invite(invite)
    webhooks.tell_of_invite(invite)


@receiver(news_for_webhooks)
def tell_webhooks(game: Game, users: set[UUID], **_: object) -> None:
    webhooks.tell_of_game(game, users)


@receiver(email_changed)
def confirm_again(user: User, **_: object) -> None:
    emails.forget_address(user)


@receiver(tokens_revoked)
def stop_pushing(user: User, **_: object) -> None:
    """Drops push subscriptions, since their browsers are signed out. Others subscribe again."""
    if user.push_subscriptions.all().delete()[0]:
        reachability.update(user)


@receiver(tokens_revoked)
def switch_webhooks_off(user: User, **_: object) -> None:
    """Switches webhooks off, since a stolen token may have added one. A ban only pauses them."""
    if user.is_active:
        webhooks.switch_off_all(user, webhooks.SIGNED_OUT)


@receiver(user_toggled)
def pause_resume_or_forget(user: User, **_: object) -> None:
    reachability.update(user)
    webhooks.pause_resume_or_forget(user)
    if user.deleted_at:
        # Their games are locked by now. Like the worker, lock a game or a choice before its alerts.
        MailChoice.objects.filter(user=user).delete()
        user.alerts.all().delete()
        user.bulletins.all().delete()


@receiver(exporting)
def export(user: User, **_: object) -> dict[str, Any]:
    return {
        "notifications": present_choices(user),
        "push_subscriptions": [present_subscription(s) for s in user.push_subscriptions.all()],
        "webhooks": [present_webhook(row) for row in user.webhooks.order_by("created_at")],
        "alerts": columns(user.alerts.all(), "type", "game", "invite", "created_at"),
        "notices": columns(user.bulletins.all(), "notice", "created_at"),
    }


@receiver(listing_chores)
def chores(**_: object) -> list[Chore]:
    yesterday = timezone.now() - timedelta(days=1)
    old = Alert.objects.filter(created_at__lt=yesterday, mail_due=None)
    # By time as well as status, so that what this cleanup ends does not change the count.
    settled = old.exclude(
        Q(game__status="active")
        | Q(game__finished_at__gte=yesterday)
        | Q(invite__status="pending", invite__expires_at__gt=timezone.now())
    )
    ended = Delivery.objects.filter(channel=webhooks.CHANNEL.name, due_at=None)
    return [
        deletion("Old alerts", settled, 1),
        deletion("Old notices", bulletins.stale(), 1),
        deletion("Counts of letters", Mailbox.objects.filter(updated_at__lt=yesterday), 1),
        deletion(
            "Old webhook messages", ended.filter(created_at__lt=timezone.now() - FAILURES_KEPT), 1
        ),
    ]
