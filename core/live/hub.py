"""The open streams of this process."""

import asyncio
import threading
from collections import Counter

from django.conf import settings
from django.dispatch import receiver
from django.http import HttpResponse
from rest_framework.request import Request

from core.api.refusals import LimitReached
from core.i18n import gettext as _
from core.live.feeds import Feed
from core.live.wakeups import WakeUp, committed


class Hub:
    """`admit`, `deliver` and `feeds` may be called from any thread."""

    def __init__(self) -> None:
        self.loop: asyncio.AbstractEventLoop | None = None
        self.closing = False
        self._by_topic: dict[str, set[Feed]] = {}
        self._by_owner: Counter[str] = Counter()
        self._lock = threading.Lock()

    def admit(self, feed: Feed) -> None:
        cap = settings.CAPS["open streams" if feed.user_id else "open streams of an address"]
        with self._lock:
            if settings.THROTTLE and feed.is_connection and self._by_owner[feed.owner] >= cap:
                raise LimitReached(_too_many(feed, cap), wait=15)
            self._by_owner[feed.owner] += feed.is_connection
            self._by_topic.setdefault(feed.topic, set()).add(feed)

    def dismiss(self, feed: Feed) -> None:
        with self._lock:
            self._by_owner[feed.owner] -= feed.is_connection
            if not self._by_owner[feed.owner]:
                del self._by_owner[feed.owner]
            self._by_topic[feed.topic].remove(feed)
            if not self._by_topic[feed.topic]:
                del self._by_topic[feed.topic]

    def feeds(self) -> list[Feed]:
        with self._lock:
            return [feed for feeds in self._by_topic.values() for feed in feeds]

    def followers(self, topic: str) -> int:
        return len(self._by_topic.get(topic, ()))

    def deliver(self, hint: WakeUp | None) -> None:
        """With no hint, every stream looks again."""
        if hint is None:
            feeds = self.feeds()
        else:
            with self._lock:
                feeds = [
                    f for topic in (hint.id, *hint.users) for f in self._by_topic.get(topic, ())
                ]
        if feeds and self.loop:
            self.loop.call_soon_threadsafe(_nudge, feeds, hint)

    def close(self) -> None:
        self.closing = True
        for feed in self.feeds():
            feed.end()


hub = Hub()


class StreamStart(HttpResponse):
    """The headers of a stream. The play process sends them, and then all that the feed gives."""

    feed: Feed | None = None


def stream(request: Request, feed: Feed) -> StreamStart:
    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    response = StreamStart(content_type="text/event-stream", headers=headers)
    if hasattr(request, "scope"):
        hub.admit(feed)
        response.feed = feed
    else:
        # Under plain WSGI, as in `runserver`, the client gets what there is and has to reconnect.
        response.content = feed.read([], everything=True)
    return response


def _too_many(feed: Feed, cap: int) -> str:
    if feed.user_id:
        return _("You have {cap} open streams, which is the limit.", cap=cap)
    return _(
        "{cap} pages are already open at your network's address, {address}, "
        "which you may share with others. Sign in, or play as a guest.",
        cap=cap,
        address=feed.owner,
    )


def _nudge(feeds: list[Feed], hint: WakeUp | None) -> None:
    for feed in feeds:
        feed.nudge(hint)


@receiver(committed)
def _wake_own_streams(hint: WakeUp, **kwargs: object) -> None:
    hub.deliver(hint)
