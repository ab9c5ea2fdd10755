"""Who is in a conversation, and what each of them is shown.

The play process asks this for every message and listener, so its queries are compiled once.
"""

from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import NamedTuple
from uuid import UUID

from django.conf import settings
from django.db.models import Q, Value
from django.utils import timezone

from accounts.models import SHOWN_FIELDS, Block, Friendship, User
from chat.models import KEPT_FOR, Bookmark, Conversation, Message
from core.db.prepared import Lookup, made
from games.models import Game, Origin
from tournaments.models import Entrant, Tournament

STRICTEST_FIRST: tuple[str, ...] = (User.Chat.OFF, User.Chat.PHRASES, User.Chat.ON)

_conversation = Lookup(lambda key: Conversation.objects.filter(pk=key))
_messages = Lookup(
    lambda key, first, last: (
        Message.objects.filter(conversation=key)
        .filter(seq__range=(Value(first), Value(last)), removed=False)
        .select_related("user")
        .only("seq", "text", "phrase", "at", *(f"user__{name}" for name in SHOWN_FIELDS))
        .order_by("seq")
    )
)
_bookmark = Lookup(lambda key, user: Bookmark.objects.filter(conversation=key).filter(user=user))
_entrant = Lookup(
    lambda key, user: Entrant.objects.filter(tournament=key).filter(user=user).only("withdrawn")
)
_block = Lookup(lambda user, other: Block.objects.filter(user=user).filter(blocked=other))
_friendship = Lookup(
    lambda user, other: Friendship.objects.filter(user=user).filter(other=other, mutual=True)
)


class Shown(NamedTuple):
    message: Message
    withheld: bool = False
    """It is a stranger's text, which the reader has not allowed yet."""


@dataclass(frozen=True, slots=True)
class Room:
    """What never changes about a conversation, which may have no row yet."""

    id: UUID
    is_tournament: bool
    regulars: frozenset[UUID]
    """A game's players, or a tournament's organiser. Entrants come and go, so they are not here."""
    quick: bool = False

    def admits(self, user_id: UUID) -> bool:
        if user_id in self.regulars:
            return True
        rows = _entrant.rows(self.id, user_id) if self.is_tournament else []
        return any(
            _entrant.instance(Entrant, row).withdrawn != Entrant.Withdrawal.REMOVED for row in rows
        )

    def members(self) -> Q:
        """Selects the users whom it admits."""
        if not self.is_tournament:
            return Q(pk__in=self.regulars)
        entrants = Entrant.objects.filter(tournament=self.id)
        still_in = entrants.exclude(withdrawn=Entrant.Withdrawal.REMOVED)
        return Q(pk__in=[*self.regulars, *still_in.values_list("user", flat=True)])

    def conversation(self) -> Conversation:
        """Its row, or an empty one that is not saved."""
        about = "tournament_id" if self.is_tournament else "game_id"
        return _conversation.first(Conversation, self.id) or Conversation(
            id=self.id, **{about: self.id}
        )

    def bookmark(self, user_id: UUID) -> Bookmark:
        """The user's row, or an empty one that is not saved."""
        rows = _bookmark.rows(self.id, user_id)
        return _bookmark.instance(Bookmark, rows[0]) if rows else Bookmark()

    def is_stranger(self, user_id: UUID, other_id: UUID) -> bool:
        """Whether a quick match put these two together, and they are not friends."""
        return self.quick and user_id != other_id and not _friendship.rows(user_id, other_id)

    def shown_to(self, user: User, *, after: int, until: int) -> list[Shown]:
        """The messages in this range that a member is shown, oldest first."""
        mode = mode_of(user)
        if mode == User.Chat.OFF or until <= after:
            return []

        @cache
        def is_blocked(writer: UUID) -> bool:
            return bool(_block.rows(user.pk, writer) or _block.rows(writer, user.pk))

        @cache
        def is_withheld(writer: UUID) -> bool:
            return self.is_stranger(user.pk, writer) and not self.bookmark(user.pk).allow_text

        messages = (
            made(
                Message, vars(_messages.instance(Message, row)), user=_messages.instance(User, row)
            )
            for row in _messages.rows(self.id, after + 1, until)
        )
        return [
            Shown(message, bool(message.text) and is_withheld(message.user_id))
            for message in messages
            if (message.phrase or mode == User.Chat.ON) and not is_blocked(message.user_id)
        ]


def mode_of(user: User) -> str:
    """The stricter of the server's setting and the user's."""
    return min(settings.CHAT, user.chat, key=STRICTEST_FIRST.index)


def room_of(about: Game | Tournament) -> Room | None:
    """None if it has no chat, or its chat has expired."""
    if isinstance(about, Tournament):
        room = Room(about.pk, True, frozenset([about.organiser_id]))
        if not about.over:
            return room
        # The row is made when a tournament ends, so without one the chat has expired.
        ended_at = room.conversation().ended_at
        return room if ended_at and not _has_expired(ended_at) else None
    # A lobby's players have tokens that open only their game, so they could not block or report.
    if about.origin == Origin.LOBBY or (about.finished_at and _has_expired(about.finished_at)):
        return None
    if about.seats.filter(chose=False).exists():
        return None
    players = frozenset(place.user for place in about.places if place.user)
    return Room(about.pk, False, players, quick=about.origin == Origin.QUICK)


def room_for(about: Game | Tournament, user: User | None) -> Room | None:
    """None unless it has a chat and the user is in it."""
    room = room_of(about) if user else None
    return room if room and user and room.admits(user.pk) else None


def _has_expired(ended_at: datetime) -> bool:
    return ended_at <= timezone.now() - KEPT_FOR
