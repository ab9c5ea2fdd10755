"""Writing, reading and marking messages.

A conversation's row is locked after any user, tournament or game.
"""

from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import Count, F, Max, Q
from django.utils import timezone
from rest_framework.exceptions import PermissionDenied

from accounts import blocks
from accounts import services as accounts
from accounts.models import User
from chat import wakeups
from chat.access import Room, Shown, mode_of, room_for
from chat.models import MAX_MESSAGES, Bookmark, Conversation, Message
from core.api import throttles
from core.db.batches import BATCH
from core.db.prepared import Lookup
from core.i18n import gettext as _
from games.models import Game
from tournaments.models import Entrant, Tournament

MESSAGES_A_MINUTE = 20
MINUTE = timedelta(minutes=1)
MAX_UNREAD_LISTED = 100

# These run while SQLite's one write lock is held, which a move may be waiting for.
_sent_between = Lookup(
    lambda user, start, end: (
        Message.objects.filter(user=user).filter(at__range=(start, end)).only("at")
    )
)
_told_lately = Lookup(
    lambda key, since: (
        Bookmark.objects.filter(conversation=key)
        .filter(notified_at__gt=since, notified_seq__gt=F("seen"))
        .only("user")
    )
)


class State(NamedTuple):
    """What a user may do in a conversation, and how far they have read."""

    available: bool
    mode: str
    muted_until: datetime | None
    strangers: bool = False
    allow_text: bool = False
    seen: int = 0
    unread: int = 0


class Unread(NamedTuple):
    newest: Message
    messages: int


def read(
    *, about: Game | Tournament, user: User, after: int = 0, limit: int = MAX_MESSAGES
) -> list[Shown]:
    """The first `limit` messages that the user is shown, of those that follow `after`."""
    room, found = _require_room(about, user), list[Shown]()
    last = room.conversation().last_seq
    for start in range(max(after, last - MAX_MESSAGES, 0), last, BATCH):
        found += room.shown_to(user, after=start, until=min(start + BATCH, last))
        if len(found) >= limit:
            break
    return found[:limit]


def post(
    *, about: Game | Tournament, user: User, text: str = "", phrase: str = "", key: str = ""
) -> Message:
    """Adds a `text` or a `phrase`. A `key` that the user has used here gives that message again."""
    room = _require_room(about, user)
    audience = _audience(room, user, is_text=bool(text))
    with transaction.atomic():
        user = accounts.lock_caller(user)
        if key and (earlier := user.chat_messages.filter(conversation=room.id, key=key).first()):
            return earlier
        _require_a_voice(user, is_text=bool(text))
        conversation = _lock(room)
        conversation.last_seq += 1
        conversation.updated_at = timezone.now()
        conversation.save(update_fields=["last_seq", "updated_at"])
        message = conversation.messages.create(
            seq=conversation.last_seq,
            user=user,
            text=text,
            phrase=phrase,
            key=key,
            at=conversation.updated_at,
        )
        if message.seq > MAX_MESSAGES:
            conversation.messages.filter(seq__lte=message.seq - MAX_MESSAGES).delete()
        wakeups.announce(room.id, _notify(audience, message))
    return message


def state(*, about: Game | Tournament, user: User) -> State:
    muted_until = user.muted_until if _is_muted(user) else None
    if (room := room_for(about, user)) is None:
        return State(False, mode_of(user), muted_until)
    bookmark = room.bookmark(user.pk)
    new = room.shown_to(user, after=bookmark.seen, until=room.conversation().last_seq)
    return State(
        True,
        mode_of(user),
        muted_until,
        strangers=any(room.is_stranger(user.pk, other) for other in room.regulars),
        allow_text=bookmark.allow_text,
        seen=bookmark.seen,
        unread=sum(shown.message.user_id != user.pk for shown in new),
    )


def mark(
    *, about: Game | Tournament, user: User, seen: int = 0, allow_text: bool | None = None
) -> None:
    """Records that the user has read up to `seen`, and whether they allow strangers' text."""
    room = _require_room(about, user)
    with transaction.atomic():
        user = accounts.lock_caller(user)
        conversation = _lock(room)
        bookmark = room.bookmark(user.pk)
        bookmark.conversation, bookmark.user = conversation, user
        bookmark.seen = max(bookmark.seen, min(seen, conversation.last_seq))
        if allow_text is not None:
            bookmark.allow_text = allow_text
        bookmark.save()


def unread(*, user: User) -> list[Unread]:
    """The conversations in which others have written since the user last read, newest first."""
    if (mode := mode_of(user)) == User.Chat.OFF:
        return []
    entered = user.tournament_entries.exclude(withdrawn=Entrant.Withdrawal.REMOVED)
    new = Message.objects.filter(
        Q(conversation__tournament=None)
        | Q(conversation__tournament__organiser=user)
        | Q(conversation__in=entered.values("tournament")),
        conversation__bookmarks__user=user,
        seq__gt=F("conversation__bookmarks__seen"),
        removed=False,
    ).exclude(user__in=[user.pk, *blocks.kept_apart_from(user)])
    if mode == User.Chat.PHRASES:
        new = new.exclude(phrase="")
    found = new.values("conversation").annotate(newest=Max("pk"), messages=Count("pk"))
    counts = dict(found.order_by("-newest").values_list("newest", "messages")[:MAX_UNREAD_LISTED])
    newest = Message.objects.filter(pk__in=counts).order_by("-pk")
    return [
        Unread(message, counts[message.pk])
        for message in newest.select_related(
            "user", "conversation__game", "conversation__tournament"
        )
    ]


def _require_room(about: Game | Tournament, user: User) -> Room:
    if (room := room_for(about, user)) is None:
        raise PermissionDenied(_("There is no chat for you here."), "no_chat")
    return room


def _is_muted(user: User) -> bool:
    return user.muted_until is not None and user.muted_until > timezone.now()


def _require_a_voice(locked: User, *, is_text: bool) -> None:
    """Refuses a message that the settings, a mute or the rate limit rule out."""
    if (mode := mode_of(locked)) == User.Chat.OFF:
        raise PermissionDenied(_("Chat is switched off."), "chat_off")
    if _is_muted(locked):
        time = f"{locked.muted_until:%Y-%m-%d %H:%M}"
        raise PermissionDenied(_("The staff have muted you until {time} UTC.", time=time), "muted")
    if is_text and mode == User.Chat.PHRASES:
        raise PermissionDenied(_("Chat is limited to the fixed phrases."), "phrases_only")
    if settings.THROTTLE:
        # Counted from the rows, and not in the cache, so that it holds across processes.
        now = timezone.now()
        recent = _sent_between.rows(locked.pk, now - MINUTE, now)
        if len(recent) >= MESSAGES_A_MINUTE:
            wait = min(_sent_between.instance(Message, row).at for row in recent) + MINUTE - now
            raise throttles.too_many("chat", locked.pk, wait=wait.total_seconds())


def _lock(room: Room) -> Conversation:
    about = "tournament_id" if room.is_tournament else "game_id"
    rows = Conversation.objects.select_for_update(no_key=True)
    return rows.get_or_create(pk=room.id, defaults={about: room.id})[0]


def _audience(room: Room, writer: User, *, is_text: bool) -> set[UUID]:
    """The other members who will be shown such a message."""
    modes = [User.Chat.ON] if is_text else [User.Chat.ON, User.Chat.PHRASES]
    readers = User.objects.filter(room.members(), is_active=True, chat__in=modes)
    return set(readers.values_list("pk", flat=True)) - {writer.pk, *blocks.kept_apart_from(writer)}


def _notify(audience: set[UUID], message: Message) -> list[UUID]:
    """Notes who is due a notice of this message, and returns them.

    Somebody who has not read the last message that they were told of is told again only after a
    minute, so that a busy tournament does not wake all its players for every line.
    """
    told = _told_lately.rows(message.conversation_id, message.at - MINUTE)
    due = audience - {_told_lately.instance(Bookmark, row).user_id for row in told}
    Bookmark.objects.bulk_create(
        [
            Bookmark(
                conversation_id=message.conversation_id,
                user_id=user_id,
                notified_seq=message.seq,
                notified_at=message.at,
            )
            for user_id in sorted(due)
        ],
        update_conflicts=True,
        unique_fields=["conversation", "user"],
        update_fields=["notified_seq", "notified_at"],
    )
    return list(due)
