"""A game's log, as one viewer is sent it."""

from collections.abc import Mapping, Sequence
from operator import attrgetter
from uuid import UUID

from django.db.models import Value
from msgspec import UNSET, Raw

from core.api.codec import dumps
from core.api.refusals import Conflict
from core.db.prepared import Lookup, made
from core.i18n import gettext as _
from core.live.feeds import Feed, Listener, message
from core.live.wakeups import WakeUp
from games import store
from games.api.presenters import present_entry, render_game
from games.api.shapes import EntryMessage, EntryShape
from games.models import Entry, Game
from games.services import read_marks

ENTRIES_AT_ONCE = 200
# Browsers reconnect to a stream that closes. After the end of a game, this asks them to wait a day.
DO_NOT_RETURN = b"retry: 86400000\n\n"

_log = Lookup(
    lambda game, first, last: (
        Entry.objects.filter(game=game)
        .filter(seq__range=(Value(first), Value(last)))
        .order_by("seq")
    )
)


class GameFeed(Feed):
    """A game's entries, as Server-Sent Events."""

    def __init__(self, listener: Listener, game: Game, after: int) -> None:
        if after > game.seq:
            raise Conflict(
                _(
                    "This game's log ends at entry {last}, so it cannot resume after {after}. "
                    "The server may have been restored from a backup. Load the game afresh.",
                    last=game.seq,
                    after=after,
                ),
                "past_the_end",
            )
        super().__init__(listener, game.pk)
        self.seat = game.seat_of(self.user_id)
        self.opened = game.log_is_open
        self.after = after
        # A client that already has the last entry reads it again unseen, to learn if it is the end.
        self.seen = min(after, game.seq - 1)

    def recall(self, hints: Sequence[WakeUp]) -> bytes | None:
        new = {hint.seq: hint.entry for hint in reversed(hints) if hint.seq > self.seen}
        entries = [new.get(self.seen + 1 + offset) for offset in range(len(new))]
        return self._tell([entry for entry in entries if entry]) if all(entries) else None

    def read(self, hints: Sequence[WakeUp], *, everything: bool) -> bytes:
        log = Entry.objects.filter(game=UUID(self.topic), seq__gt=self.seen).order_by("seq")
        return self._tell_a_page(list(log[:ENTRIES_AT_ONCE]))

    def _tell_a_page(self, entries: Sequence[Entry]) -> bytes:
        self.catching_up = len(entries) == ENTRIES_AT_ONCE
        if self.catching_up:
            self.behind = True
        return self._tell(entries)

    def _tell(self, entries: Sequence[Entry]) -> bytes:
        if not entries:
            return b""
        self.seen = entries[-1].seq
        if self.user_id and self.seat is not None:
            read_marks.pushed[self.user_id, entries[-1].game_id] = self.seen
        self.done = self.done or any(event["type"] == "finished" for event in entries[-1].events)
        return self._encode([entry for entry in entries if entry.seq > self.after])

    def _shown(self, entry: Entry) -> EntryShape:
        return present_entry(entry, self.seat, opened=self.opened)

    def _encode(self, entries: Sequence[Entry]) -> bytes:
        news = b"".join(message(self._shown(entry), entry.seq) for entry in entries)
        return news + DO_NOT_RETURN if self.done else news


class Watch(GameFeed):
    """A game's entries, as a socket's messages, one on each line. The newest has the game too."""

    is_connection = False

    def recall(self, hints: Sequence[WakeUp]) -> bytes | None:
        newest = max(hints, key=attrgetter("seq"))
        if newest.seq > self.seen and not (newest.entry and _can_be_shown(newest.entry)):
            return None
        return super().recall(hints)

    def read(self, hints: Sequence[WakeUp], *, everything: bool) -> bytes:
        return self._tell_a_page(entries_after({UUID(self.topic): self.seen}))

    def _encode(self, entries: Sequence[Entry]) -> bytes:
        return b"\n".join(map(self._push, entries))

    def _push(self, entry: Entry) -> bytes:
        game, language = entry.game, self.listener.language
        key = (entry.seq, self.seat, self.opened, seat := game.seat_of(self.user_id), language)
        if key not in game.rendered:
            shown = Raw(render_game(game, seat, language)) if _can_be_shown(entry) else UNSET
            game.rendered[key] = dumps(EntryMessage(entry.game_id, self._shown(entry), shown))
        pushed: bytes = game.rendered[key]
        return pushed


def entries_after(seen: Mapping[UUID, int]) -> list[Entry]:
    """The entries after these `seq`s, by game. Each has its `game`, in its newest state."""
    entries = []
    for key, loaded in store.read_tables(list(seen)).items():
        game = loaded.game
        if not game.available and game.over:
            game.result  # noqa: B018 - like `available`, it is read here, off the event loop.
        last = min(game.seq, seen[key] + ENTRIES_AT_ONCE)
        for row in _log.rows(key, seen[key] + 1, last) if last > seen[key] else ():
            entries.append(made(Entry, vars(_log.instance(Entry, row)), game=game))
    return entries


def _can_be_shown(entry: Entry) -> bool:
    """Whether `entry.game` is the game just after this entry, and renders with no query."""
    return entry.game.seq == entry.seq and "players" in vars(entry.game)
