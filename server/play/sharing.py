"""Keeps one user or visitor from taking the threads and processor time that all share."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import suppress
from typing import TypeVar
from uuid import UUID
from weakref import WeakValueDictionary

from django.conf import settings
from django.core.handlers.wsgi import WSGIRequest
from rest_framework.exceptions import APIException

from accounts import tokens
from core.api.requests import client_address
from core.api.throttles import CROWDED_OUT
from core.jobs.budget import Budget
from core.jobs.priority import low_priority
from server.play.body import Scope
from server.play.environ import environ_of

T = TypeVar("T")

SHARE, BURST_SECONDS = 0.04, 0.5
CHEAP_SECONDS, CHEAP_WEIGHT = 0.005, 0.25
"""The start of each request counts for less, so that small ones can reach the rate limit."""
HEAVY_SECONDS = 0.05
"""A user who has lately spent more has no request that is too short to pause."""
LONGEST_LINE = 1000


class Line(asyncio.Lock):
    length = 0


class UserTurns:
    """A pool serves a user's requests one at a time, and only as fast as their budget allows."""

    def __init__(self, in_play: Callable[[], bool] = lambda: True) -> None:
        """While nothing is `in_play`, there are no moves to slow, and time is free."""
        self._in_play = in_play
        self._lines: WeakValueDictionary[tuple[Executor, object], Line] = WeakValueDictionary()
        self._budget = Budget(share=SHARE, burst=BURST_SECONDS)

    async def run(self, pool: Executor, scope: Scope, work: Callable[[], T]) -> T:
        loop, user = asyncio.get_running_loop(), _user_in(scope) or _visitor_in(scope)
        if user is None:
            return (await loop.run_in_executor(pool, _timed, work, CHEAP_SECONDS))[0]
        line = self._lines.setdefault((pool, user), Line())
        if settings.THROTTLE and line.length >= LONGEST_LINE:
            scope[CROWDED_OUT] = True
            return await loop.run_in_executor(pool, work)
        line.length += 1
        try:
            async with line:
                await asyncio.sleep(self._budget.wait(user) if self._in_play() else 0)
                unpaused = 0 if self._budget.used(user) > HEAVY_SECONDS else CHEAP_SECONDS
                result, seconds = await loop.run_in_executor(pool, _timed, work, unpaused)
                if self._in_play():
                    discount = (1 - CHEAP_WEIGHT) * min(seconds, CHEAP_SECONDS)
                    self._budget.spend(user, seconds - discount)
                return result
        finally:
            line.length -= 1


def _timed(work: Callable[[], T], unpaused: float) -> tuple[T, float]:
    began = time.thread_time()
    with low_priority(after=unpaused):
        return work(), time.thread_time() - began


def _user_in(scope: Scope) -> UUID | None:
    token = dict(scope["headers"]).get(b"authorization", b"").decode("latin-1").split()[-1:]
    with suppress(APIException):
        return tokens.read(tokens.AccessToken, token[0]).caller.user_id if token else None
    return None


def _visitor_in(scope: Scope) -> str | None:
    """With no token, only the API's reads are costly. A room can share one address, so its
    sign-ins, pages and sockets must not wait for them."""
    reads = scope["type"] == "http" and scope["method"] in ("GET", "HEAD")
    if reads and scope["path"].startswith("/api/"):
        return client_address(WSGIRequest(environ_of(scope, b"")))
    return None
