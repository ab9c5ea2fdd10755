"""Tells sockets and streams that a conversation has changed."""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from chat.models import Bookmark, Conversation
from core.db.prepared import Lookup
from core.live import wakeups
from core.live.wakeups import WakeUp

USERS_AT_ONCE = 150
"""A PostgreSQL notification holds under 8,000 bytes."""

_changed = Lookup(
    lambda since: Conversation.objects.filter(updated_at__gt=since).only("updated_at")
)
_notified = Lookup(
    lambda key, since: (
        Bookmark.objects.filter(conversation=key).filter(notified_at__gt=since).only("user")
    )
)


def topic_of(conversation_id: UUID) -> str:
    """It is not the game's own topic, so that a move wakes no chat, and a message no board."""
    return f"chat/{conversation_id}"


def announce(conversation_id: UUID, notified: Sequence[UUID] = ()) -> None:
    """Wakes those who watch the conversation, and the notices of the `notified` users."""
    for start in range(0, len(notified) or 1, USERS_AT_ONCE):
        wakeups.announce(_hint(conversation_id, notified[start : start + USERS_AT_ONCE]))


def changes_since(since: datetime) -> tuple[list[WakeUp], datetime]:
    """What was announced after this time, and the time of the latest. SQLite has to ask."""
    hints, latest = [], since
    for row in _changed.rows(since):
        conversation = _changed.instance(Conversation, row)
        bookmarks = _notified.rows(conversation.pk, since)
        users = [_notified.instance(Bookmark, bookmark).user_id for bookmark in bookmarks]
        hints.append(_hint(conversation.pk, users))
        latest = max(latest, conversation.updated_at)
    return hints, latest


def _hint(conversation_id: UUID, users: Sequence[UUID]) -> WakeUp:
    return WakeUp("chat", topic_of(conversation_id), [str(user) for user in users])
