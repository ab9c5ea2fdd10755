"""Keeps a stream going on the event loop, after Django has answered its start."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from django.db import connection

from config.monitoring.metrics import OPEN_STREAMS
from config.repeating import DATABASE_TROUBLE, RETRY_SECONDS
from config.serving.body import Message, Receive, Scope, Send
from games.live.feeds import Feed
from games.live.hints import Hint
from games.live.hub import FEED, hub

COMMENT_SECONDS = 15
STALL_SECONDS = 10
COMMENT = b": still here\n\n"

_readers = ThreadPoolExecutor(2, thread_name_prefix="stream")


async def serve(
    scope: Scope, receive: Receive, send: Send, django: Callable[[Send], Awaitable[None]]
) -> None:
    streaming = False

    async def send_only_the_start(message: Message) -> None:
        nonlocal streaming
        if message["type"] == "http.response.start" and message["status"] == 200 and FEED in scope:
            streaming = True
            headers = [header for header in message["headers"] if header[0] != b"content-length"]
            await send({**message, "headers": headers})
        elif not streaming:
            await send(message)

    try:
        await django(send_only_the_start)
        if streaming:
            with OPEN_STREAMS.track_inprogress():
                await _run(scope[FEED], receive, send)
    finally:
        if FEED in scope:
            hub.dismiss(scope.pop(FEED))


async def _run(feed: Feed, receive: Receive, send: Send) -> None:
    async def write(body: bytes, *, more: bool = True) -> None:
        # Sending waits while the client's buffers are full. One that stays full is dropped.
        async with asyncio.timeout(STALL_SECONDS):
            await send({"type": "http.response.body", "body": body, "more_body": more})

    hang_up = asyncio.ensure_future(receive())
    hang_up.add_done_callback(lambda _: feed.end())
    comment_due = 0.0
    try:
        while not (feed.done or hub.closing) and (now := time.time()) < feed.expires:
            feed.woken.clear()
            if now >= comment_due:
                comment_due = now + COMMENT_SECONDS
                await write(COMMENT)
            elif feed.hints or feed.behind:
                await write(await _news(feed))
            else:
                with suppress(TimeoutError):
                    async with asyncio.timeout(min(comment_due, feed.expires) - now):
                        await feed.woken.wait()
        await write(b"", more=False)
    except TimeoutError:
        pass
    finally:
        hang_up.cancel()


async def _news(feed: Feed) -> bytes:
    hints, behind = feed.hints, feed.behind
    feed.hints, feed.behind = [], False
    if not behind and (news := feed.recall(hints)) is not None:
        return news
    try:
        return await asyncio.get_running_loop().run_in_executor(
            _readers, _read, feed, hints, behind
        )
    except DATABASE_TROUBLE:
        feed.behind = True
        await asyncio.sleep(RETRY_SECONDS)
        return b""


def _read(feed: Feed, hints: Sequence[Hint], everything: bool) -> bytes:
    try:
        return b"" if feed.done else feed.read(hints, everything=everything)
    except DATABASE_TROUBLE:
        connection.close()
        raise
