"""A user's own stream: invites, games that start and end, turns, friends and bulletins."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from accounts import friends
from accounts.models import Friendship
from core.api.codec import dumps
from core.live.feeds import Feed, Listener, message
from core.live.wakeups import WakeUp
from games.models import Game, Seat
from invites.models import Invite, InviteSeat
from invites.serializers import InviteShape
from notifications import bulletins, notices
from notifications.notices import NewsShape, NoticeMessage
from notifications.signals import listing_chat_notices

OVER = -1
MEMORY = timedelta(hours=1)


class UserFeed(Feed):
    """A user's notices, as Server-Sent Events. It remembers what it sent, and sends changes."""

    def __init__(self, listener: Listener) -> None:
        super().__init__(listener, listener.caller.user_id)
        self.since = timezone.now()
        """What ended before this is no news. It starts as the time that the feed opened."""
        self.turns_told: dict[UUID, int] = {}
        self.invites_told: dict[UUID, int] = {}
        self.friendships_told: dict[int, datetime] = {}
        self.ended: dict[UUID, datetime] = {}
        self.chats_told: dict[UUID, int] = {}
        self.bulletins_told: set[int] = set()

    def recall(self, hints: Sequence[WakeUp]) -> bytes | None:
        if not self.listener.wants_chat:
            hints = [hint for hint in hints if hint.about != "chat"]
        if not all(hint.entry for hint in hints):
            return None
        news = [item for hint in hints for item in self._game_news(hint.entry.game)]
        self._forget()
        return self._encode(news)

    def read(self, hints: Sequence[WakeUp], *, everything: bool) -> bytes:
        if not everything and all(hint.about == "chat" for hint in hints):
            return self._encode(self._chat_news(everything=False))
        games = Q(pk__in=[hint.id for hint in hints if hint.about == "game"])
        invites = Q(pk__in=[hint.id for hint in hints if hint.about == "invite"])
        if everything:
            seats = Seat.objects.filter(user=self.user_id)
            recent = Q(live=True) | Q(game__finished_at__gte=self.since)
            games |= Q(pk__in=seats.filter(recent).values("game"))
            asked = InviteSeat.objects.filter(user=self.user_id)
            current = Q(invite__status="pending") | Q(invite__updated_at__gte=self.since)
            invites |= Q(pk__in=asked.filter(current).values("invite"))
        found_invites = list(Invite.objects.filter(invites).with_seats().order_by("created_at"))
        found_games = list(Game.objects.filter(games).order_by("created_at"))
        found_friendships = self._friendships(hints, everything=everything)
        posted = self._bulletins(hints, everything=everything)
        chats = self._chat_news(everything=everything)
        news = [item for invite in found_invites for item in self._invite_news(invite)]
        news += [item for game in found_games for item in self._game_news(game)]
        news += [item for row in found_friendships for item in self._friendship_news(row)]
        news += [notice for key, notice in posted.items() if key not in self.bulletins_told]
        self.bulletins_told = set(posted) or self.bulletins_told
        self._forget()
        return self._encode(news + chats)

    def _chat_news(self, *, everything: bool) -> list[NewsShape]:
        if not self.listener.wants_chat:
            return []
        answers: Any = listing_chat_notices.send(
            None, user_id=self.user_id, told=self.chats_told, everything=everything
        )
        return [notice for _, notices in answers for notice in notices]

    def _bulletins(self, hints: Sequence[WakeUp], *, everything: bool) -> dict[int, NewsShape]:
        asked = everything or any(hint.about == "bulletin" for hint in hints)
        return bulletins.recent(self.listener.caller.user_id) if asked else {}

    def _friendships(self, hints: Sequence[WakeUp], *, everything: bool) -> list[Friendship]:
        keys = [hint.id for hint in hints if hint.about == "friendship"]
        if not (keys or everything):
            return []
        new = Q(pk__in=keys) | Q(created_at__gte=self.since)
        return list(friends.news_for(self.listener.caller.user_id).filter(new))

    def _forget(self) -> None:
        """Drops what ended over an hour ago. Call it only when the feed is up to date."""
        now = timezone.now()
        if now - self.since > 2 * MEMORY:
            self.since = now - MEMORY
            for key in [key for key, at in self.ended.items() if at < self.since]:
                self.turns_told.pop(key, None)
                self.invites_told.pop(key, None)
                del self.ended[key]
            told = self.friendships_told
            self.friendships_told = {pk: at for pk, at in told.items() if at >= self.since}

    def _encode(self, news: Sequence[NewsShape]) -> bytes:
        return b"".join(map(message, news))

    def _invite_news(self, invite: Invite) -> Iterator[NewsShape]:
        notice = notices.of_invite(invite, self.listener.site)
        assert isinstance(notice.invite, InviteShape)
        digest = hash(dumps((notice.invite.status, notice.invite.seats)))
        if invite.status != Invite.Status.PENDING:
            self.ended[invite.pk] = invite.updated_at
        if self.invites_told.get(invite.pk) != digest:
            self.invites_told[invite.pk] = digest
            yield notice

    def _friendship_news(self, row: Friendship) -> Iterator[NewsShape]:
        if row.pk not in self.friendships_told:
            self.friendships_told[row.pk] = row.created_at
            yield notices.of_friendship(row)

    def _game_news(self, game: Game) -> Iterator[NewsShape]:
        told = self.turns_told.get(game.pk)
        own = [place for place in game.places if place.user == self.user_id]
        turns = OVER if game.over else sum(place.turns for place in own)
        if told == OVER or (told is not None and OVER != turns < told):
            return  # A read has already told of a later moment.
        self.turns_told[game.pk] = turns
        if game.over:
            self.ended[game.pk] = game.updated_at
        if told is None and game.created_at >= self.since:
            yield notices.of_game("game_started", game)
        if turns != told and game.over:
            yield notices.of_game("game_over", game)
        elif turns != told and any(place.since for place in own):
            yield notices.of_game("your_turn", game)


class Notices(UserFeed):
    """A user's notices, as a socket's messages, one on each line."""

    is_connection = False

    def _encode(self, news: Sequence[NewsShape]) -> bytes:
        return b"\n".join(dumps(NoticeMessage(notice)) for notice in news)
