"""What is on its way to one socket. It has a task only while there is something to send."""

import asyncio
import logging
import time
from contextlib import suppress

from core.api.refusals import Unauthorized
from core.live.feeds import Feed
from core.live.hub import hub
from server.play.asgi import Send
from server.play.streams import news_of

logger = logging.getLogger(__name__)

BLOCKED_SECONDS = 10
TOO_SLOW, CRASHED = 4408, 1011
BAD_TOKEN = 4401, "The token has expired or was revoked."


class Outflow:
    __slots__ = (
        "_closing",
        "_replies",
        "_room",
        "_send",
        "_send_deadline",
        "_timer",
        "_writing",
        "feeds",
        "owed",
    )

    def __init__(self, send: Send) -> None:
        self.feeds: dict[str, Feed] = {}
        self.owed = 0
        """Requests whose replies have not gone out."""
        self._send = send
        self._replies: list[bytes] = []
        self._closing: tuple[int, str] | None = None
        self._writing: asyncio.Task[None] | None = None
        self._room: asyncio.Future[None] | None = None
        self._send_deadline: float | None = None
        self._timer: asyncio.TimerHandle | None = None

    @property
    def closed(self) -> bool:
        return self._closing is not None

    def set(self) -> None:
        """Says that there is something to send. Feeds call this, as they would an Event's."""
        self._writing = self._writing or asyncio.create_task(self._write())

    def reply(self, message: bytes) -> None:
        if not self._closing:
            self._replies.append(message)
            self.set()

    def follow(self, feed: Feed) -> None:
        self.drop(feed.topic)
        if not self._closing:
            hub.admit(feed)
            self.feeds[feed.topic] = feed
            self.set()

    def drop(self, topic: str) -> None:
        if feed := self.feeds.pop(topic, None):
            feed.done = True
            hub.dismiss(feed)

    def close(self, code: int, reason: str) -> None:
        """Replies that are ready go out first."""
        if not self._closing:
            self._closing = code, reason
            for topic in list(self.feeds):
                self.drop(topic)
            self.set()
            self._make_room()

    async def room(self) -> None:
        """Waits until a reply has gone out, or the socket is closing."""
        self._room = asyncio.get_running_loop().create_future()
        await self._room

    async def flushed(self) -> None:
        if self._writing:
            await self._writing

    def _make_room(self) -> None:
        if self._room and not self._room.done():
            self._room.set_result(None)

    async def _write(self) -> None:
        try:
            while await self._write_once():
                pass
        except OSError:
            self.close(1006, "")
        except Unauthorized:
            self.close(*BAD_TOKEN)
        except Exception:
            logger.exception("A socket met a bug.")
            self.close(CRASHED, "The server hit a bug, and has logged it.")
        if self._closing:
            # The task stays in place, so that nothing is sent after this.
            with suppress(OSError, RuntimeError):
                code, reason = self._closing
                await self._send({"type": "websocket.close", "code": code, "reason": reason})
        else:
            self._writing = None

    async def _write_once(self) -> bool:
        # Chosen first: a watch that starts during a wait has to follow its own reply.
        woken = [feed for feed in self.feeds.values() if feed.hints or feed.behind]
        busy = bool(self._replies or woken)
        await self._send_replies()
        for feed in woken:
            news = await news_of(feed)
            # It may have been dropped or replaced during a read.
            if self.feeds.get(feed.topic) is feed:
                if feed.done:
                    self.drop(feed.topic)
                await self._send_all(news.splitlines())
            # Many reads, or a database that is away, should not hold up the answer to a move.
            await self._send_replies()
        return busy

    async def _send_replies(self) -> None:
        if replies := self._replies:
            self._replies = []
            await self._send_all(replies)
            self.owed -= len(replies)
            self._make_room()

    async def _send_all(self, messages: list[bytes]) -> None:
        self._send_deadline = time.monotonic() + BLOCKED_SECONDS
        if not self._timer:
            self._check_reader()
        try:
            for message in messages:
                await self._send({"type": "websocket.send", "text": message.decode()})
        except RuntimeError as error:
            # uvicorn's way to say that it has closed the socket itself, as after a bad frame.
            raise ConnectionError from error
        finally:
            self._send_deadline = None

    def _check_reader(self) -> None:
        """One timer serves many sends, since one for each would slow every move."""
        self._timer = None
        if self._send_deadline and (left := self._send_deadline - time.monotonic()) > 0:
            self._timer = asyncio.get_running_loop().call_later(left, self._check_reader)
        elif self._send_deadline:
            self.close(TOO_SLOW, "You are not reading what is sent.")
