"""A game's log, as one viewer is sent it."""

from collections.abc import Sequence
from uuid import UUID

from rest_framework.request import Request

from accounts.callers import user_if_any
from core.live.feeds import Feed, message
from core.live.wakeups import WakeUp
from games.models import Entry, Game
from games.presenters import present_entry

ENTRIES_AT_ONCE = 200
# Browsers reconnect to a stream that closes. After the end of a game, this asks them to wait a day.
DO_NOT_RETURN = b"retry: 86400000\n\n"


class GameFeed(Feed):
    def __init__(self, request: Request, game: Game, after: int) -> None:
        super().__init__(request, game.pk)
        self.seat = game.seat_of(user_if_any(request))
        self.after = after
        # A client that already has the last entry reads it again unseen, to learn if it is the end.
        self.seen = min(after, game.seq - 1)

    def recall(self, hints: Sequence[WakeUp]) -> bytes | None:
        new = {hint.seq: hint.entry for hint in reversed(hints) if hint.seq > self.seen}
        entries = [new.get(self.seen + 1 + offset) for offset in range(len(new))]
        return self._tell([entry for entry in entries if entry]) if all(entries) else None

    def read(self, hints: Sequence[WakeUp], *, everything: bool) -> bytes:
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
