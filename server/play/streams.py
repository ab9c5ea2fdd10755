"""Keeps a stream going on the event loop, after Django has answered its start."""

import asyncio
import time
from contextlib import suppress

from accounts import tokens
from core.api.refusals import Unauthorized
from core.db.errors import DATABASE_TROUBLE
from core.i18n.choice import answering, language_of
from core.jobs.budget import Budget
from core.jobs.threads import RETRY_SECONDS
from core.live.feeds import Feed
from core.live.hub import StreamStart, hub
from core.live.wakeups import WakeUp
from server.ops.monitoring.metrics import counted_stream
from server.play.answers import from_django, headers_of, on_a_reader, send_response
from server.play.asgi import Receive, Scope, Send

COMMENT_SECONDS = 15
COMMENT = b": still here\n\n"

_pages = Budget(share=10, burst=100)
"""Pages of old entries a second, for each user. The rate limit counts only the first request."""


async def serve(scope: Scope, receive: Receive, send: Send) -> None:
    response = await from_django(scope)
    if not (isinstance(response, StreamStart) and (feed := response.feed)):
        await send_response(send, response)
        return
    try:
        await send({"type": "http.response.start", "status": 200, "headers": headers_of(response)})
        del response  # It would keep its whole request in memory for as long as the stream is open.
        with counted_stream():
            await _run(feed, receive, send)
    finally:
        hub.dismiss(feed)


async def _run(feed: Feed, receive: Receive, send: Send) -> None:
    loop, task = asyncio.get_running_loop(), asyncio.current_task()
    comment_due, timer = False, None

    def tick() -> None:
        """The stream's one timer. A comment still unsent means that the client is not reading."""
        nonlocal comment_due, timer
        left = feed.expires - time.time()
        if comment_due and task:
            task.cancel()
        elif left <= 0:
            feed.end()
        comment_due = True
        feed.woken.set()
        timer = loop.call_later(left if 0 < left < COMMENT_SECONDS else COMMENT_SECONDS, tick)

    hang_up = asyncio.ensure_future(receive())
    hang_up.add_done_callback(lambda _: feed.end())
    tick()
    # Cancelled means dropped, or shut down: either way there is nobody left to tell.
    with suppress(asyncio.CancelledError):
        try:
            while not (feed.done or hub.closing):
                feed.woken.clear()
                if comment_due:
                    body, comment_due = COMMENT, False
                elif feed.hints or feed.behind:
                    try:
                        body = await news_of(feed)
                    except Unauthorized:
                        break
                else:
                    await feed.woken.wait()
                    continue
                await send({"type": "http.response.body", "body": body, "more_body": True})
            await send({"type": "http.response.body", "body": b""})
        finally:
            hang_up.cancel()
            if timer:
                timer.cancel()


async def news_of(feed: Feed) -> bytes:
    """Raises Unauthorized if the token no longer stands."""
    if feed.catching_up:
        _pages.spend(feed.owner, 1)
        await asyncio.sleep(_pages.wait(feed.owner))
    hints, behind = feed.hints, feed.behind
    feed.hints, feed.behind = [], False
    if not behind and _token_is_checked(feed, hints) and (news := feed.recall(hints)) is not None:
        return news

    def read() -> bytes:
        caller = feed.listener.caller
        user = caller and tokens.find_user(caller.user_id)
        if caller and not caller.is_honoured_by(user):
            raise Unauthorized
        feed.listener.language = language_of(
            user.language if user else None, feed.listener.language
        )
        with answering(feed.listener.language):
            return b"" if feed.done else feed.read(hints, everything=behind)

    try:
        return await on_a_reader(read)
    except DATABASE_TROUBLE:
        feed.behind = True
        await asyncio.sleep(RETRY_SECONDS)
        return b""


def _token_is_checked(feed: Feed, hints: list[WakeUp]) -> bool:
    """Each move has just read its players, so checking their tokens takes no query."""
    for hint in hints:
        if hint.entry and feed.user_id:
            players = vars(hint.entry.game).get("players")
            if players is None:
                return False
            # A spectator is shown only what is public.
            user = players.get(feed.user_id)
            if user and not feed.listener.caller.is_honoured_by(user):
                return False
    return True
