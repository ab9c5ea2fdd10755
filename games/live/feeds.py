"""What one stream has been sent, and what it is to be sent next."""

import asyncio
import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any
from uuid import UUID

import orjson
from rest_framework.request import Request

from accounts.http import caller_if_any, client_address
from games.live.hints import Hint
from games.models import Entry, Game
from games.presenters import present_entry

MOST_HINTS = 100
ENTRIES_AT_ONCE = 200
# Browsers reconnect to a stream that closes. After the end of a game, this asks them to wait a day.
DO_NOT_RETURN = b"retry: 86400000\n\n"


def message(data: object, event_id: int | None = None) -> bytes:
    opening = b"" if event_id is None else b"id: %d\n" % event_id
    return b"%bdata: %b\n\n" % (opening, orjson.dumps(data, option=orjson.OPT_UTC_Z))


class Feed(ABC):
    """Holds no request, thread or connection, so that an idle stream costs only a little memory."""

    def __init__(self, request: Request, topic: object) -> None:
        user = caller_if_any(request)
        token: Any = request.auth
        self.topic = str(topic)
        self.user_id = user.pk if user else None
        self.owner = str(self.user_id or client_address(request))
        self.issued_in: tuple[int, str] = (token["epoch"], token["session"]) if token else (0, "")
        self.expires: float = token["exp"] if token else math.inf
        self.hints: list[Hint] = []
        self.behind = True
        """Hints may have been missed, so only the database can say what is new."""
        self.done = False
        self.woken = asyncio.Event()

    def nudge(self, hint: Hint | None = None) -> None:
        if hint and len(self.hints) < MOST_HINTS:
            self.hints.append(hint)
        else:
            self.behind = True
        self.woken.set()

    def end(self) -> None:
        self.done = True
        self.woken.set()

    def recall(self, hints: Sequence[Hint]) -> bytes | None:
        """What is new, if the hints alone can tell."""
        return None

    @abstractmethod
    def read(self, hints: Sequence[Hint], *, everything: bool) -> bytes:
        """What is new, from the database. If this raises, it has changed nothing."""


class GameFeed(Feed):
    def __init__(self, request: Request, game: Game, after: int) -> None:
        super().__init__(request, game.pk)
        self.seat = game.seat_of(caller_if_any(request))
        self.after = after
        # A client that already has the last entry reads it again unseen, to learn if it is the end.
        self.seen = min(after, game.seq - 1)

    def recall(self, hints: Sequence[Hint]) -> bytes | None:
        new = {hint.seq: hint.entry for hint in reversed(hints) if hint.seq > self.seen}
        entries = [new.get(self.seen + 1 + offset) for offset in range(len(new))]
        return self._tell([entry for entry in entries if entry]) if all(entries) else None

    def read(self, hints: Sequence[Hint], *, everything: bool) -> bytes:
        log = Entry.objects.filter(game=UUID(self.topic), seq__gt=self.seen).order_by("seq")
        entries = list(log[:ENTRIES_AT_ONCE])
        if len(entries) == ENTRIES_AT_ONCE:
            self.behind = True
        return self._tell(entries)

    def _tell(self, entries: Sequence[Entry]) -> bytes:
        if not entries:
            return b""
        self.seen = entries[-1].seq
        news = [message(present_entry(e, self.seat), e.seq) for e in entries if e.seq > self.after]
        if any(event["type"] == "finished" for event in entries[-1].events):
            self.done = True
            news.append(DO_NOT_RETURN)
        return b"".join(news)
