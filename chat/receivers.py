"""What this app does when another tells it something, and adds to `cleanup` and the export."""

from typing import Any
from uuid import UUID

from django.db.models import F, Q
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.utils import timezone

from accounts.models import Report, User
from accounts.reports import report_made, report_resolved
from accounts.signals import exporting, user_toggled
from chat import notices, reports
from chat.models import KEPT_FOR, Conversation
from core.db.batches import columns
from core.jobs.chores import Chore, deletion, each, keys, listing_chores
from notifications.notices import NewsShape
from notifications.signals import listing_chat_notices
from tournaments.models import Tournament


@receiver(post_save, sender=Tournament)
def note_the_end(instance: Tournament, raw: bool, **_: object) -> None:
    """A tournament does not record when it ended, so its conversation does."""
    if instance.over and not raw:
        Conversation.objects.get_or_create(pk=instance.pk, defaults={"tournament": instance})
        Conversation.objects.filter(pk=instance.pk, ended_at=None).update(ended_at=timezone.now())


@receiver(listing_chat_notices)
def list_notices(
    user_id: UUID, told: dict[UUID, int], everything: bool, **_: object
) -> list[NewsShape]:
    return notices.new_notices(user_id, told, everything=everything)


@receiver(report_made)
def copy_conversation(report: Report, chat: bool, **_: object) -> None:
    reports.attach(report, copy=chat)


@receiver(report_resolved)
def drop_spent_copies(report: Report, **_: object) -> None:
    reports.spent_copies().filter(report=report).delete()


@receiver(user_toggled)
def erase_messages(user: User, **_: object) -> None:
    """This follows `user_removed`, which may lock a conversation by ending its tournament.

    A writer locks the conversation before its bookmarks, so the other order could deadlock.
    """
    if user.deleted_at:
        user.chat_messages.all().delete()
        user.chat_bookmarks.all().delete()
        reports.spent_copies().filter(user=user).delete()


@receiver(exporting)
def export(user: User, **_: object) -> dict[str, Any]:
    where = {"game": F("conversation__game"), "tournament": F("conversation__tournament")}
    messages, bookmarks = (
        user.chat_messages.annotate(**where),
        user.chat_bookmarks.annotate(**where),
    )
    return {
        "chat_messages": columns(messages, *where, "seq", "text", "phrase", "key", "at", "removed"),
        "chat_bookmarks": columns(bookmarks, *where, "seen", "allow_text"),
        "muted_until": user.muted_until,
    }


@receiver(listing_chores)
def chores(**_: object) -> list[Chore]:
    before = timezone.now() - KEPT_FOR
    old = Conversation.objects.filter(Q(game__finished_at__lte=before) | Q(ended_at__lte=before))
    # One at a time, since each may hold a thousand messages and a move may be waiting to write.
    remove = each(lambda key: old.filter(pk=key).delete())
    return [
        Chore("Old conversations", "removed", keys(old), remove, 2),
        deletion("Messages copied for resolved reports", reports.spent_copies(), 2),
    ]
