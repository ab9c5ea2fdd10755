"""The play process's background threads, from its start to its shutdown."""

import asyncio
import signal
import threading
from contextlib import suppress
from functools import partial
from types import FrameType

from django.db import connection

from accounts import programs
from core.db.errors import DATABASE_TROUBLE
from core.jobs.threads import repeat
from core.live.hub import hub
from games.services import clocks, read_marks, watchdog
from server.play import listener, presence
from server.play.asgi import Receive, Send
from server.play.move_queue import MoveQueue

PRESENCE_SECONDS = 4
SEEN_SECONDS = 0.5


async def lifespan(receive: Receive, send: Send, moves: MoveQueue) -> None:
    await receive()
    hub.loop = loop = asyncio.get_running_loop()
    await asyncio.to_thread(_make_up_for_downtime)
    stop = threading.Event()

    def beat() -> None:
        """Waits while moves are held up, so that the pulse stops and the time is an outage."""
        asyncio.run_coroutine_threadsafe(moves.ping(), loop).result()
        clocks.beat()

    threads = [
        watchdog.start(stop),
        repeat("pulse", beat, every=clocks.BEAT.total_seconds(), stop=stop),
        repeat("listener", partial(listener.listen, stop), every=0, stop=stop),
        repeat("presence", presence.check, every=PRESENCE_SECONDS, stop=stop),
        repeat("tokens", programs.record_use, every=PRESENCE_SECONDS, stop=stop),
        repeat("seen", read_marks.record_pushed, every=SEEN_SECONDS, stop=stop),
    ]
    for number in (signal.SIGINT, signal.SIGTERM):
        _close_streams_on(number, loop)
    await send({"type": "lifespan.startup.complete"})

    await receive()
    stop.set()
    for thread in threads:
        await asyncio.to_thread(thread.join, 2)
    await send({"type": "lifespan.shutdown.complete"})


def _make_up_for_downtime() -> None:
    """Before the first request, so that nobody sees a deadline that is about to move."""
    with suppress(*DATABASE_TROUBLE):
        clocks.beat(starting=True)
    connection.close()


def _close_streams_on(number: signal.Signals, loop: asyncio.AbstractEventLoop) -> None:
    """uvicorn waits for every response before it reports a shutdown, and a stream never ends."""
    uvicorns = signal.getsignal(number)

    def handler(received: int, frame: FrameType | None) -> None:
        loop.call_soon_threadsafe(hub.close)
        if callable(uvicorns):
            uvicorns(received, frame)

    signal.signal(number, handler)
