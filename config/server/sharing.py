"""Keeps one user from taking the threads and the processor time that everybody shares."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import suppress
from typing import TypeVar
from uuid import UUID
from weakref import WeakValueDictionary

from rest_framework.exceptions import APIException

from accounts import tokens
from config.server.body import Scope
from core.api.throttling import CROWDED_OUT
from core.jobs.budget import Budget

T = TypeVar("T")

SHARE, BURST_SECONDS = 0.1, 2
LONGEST_LINE = 200


class Line(asyncio.Lock):
    length = 0


class UserTurns:
    """A pool serves a user's requests one at a time, and only as fast as their budget allows."""

    def __init__(self) -> None:
        self._lines: WeakValueDictionary[tuple[Executor, UUID], Line] = WeakValueDictionary()
        self._budget = Budget(share=SHARE, burst=BURST_SECONDS)

    async def run(self, pool: Executor, scope: Scope, work: Callable[[], T]) -> T:
        loop, user = asyncio.get_running_loop(), _user_in(scope)
        if user is None:
            return await loop.run_in_executor(pool, work)
        line = self._lines.setdefault((pool, user), Line())
        if line.length >= LONGEST_LINE:
            scope[CROWDED_OUT] = True
            return await loop.run_in_executor(pool, work)
        line.length += 1
        try:
            async with line:
                await asyncio.sleep(self._budget.wait(user))
                result, seconds = await loop.run_in_executor(pool, _timed, work)
                self._budget.spend(user, seconds)
                return result
        finally:
            line.length -= 1


def _timed(work: Callable[[], T]) -> tuple[T, float]:
    began = time.thread_time()
    return work(), time.thread_time() - began


def _user_in(scope: Scope) -> UUID | None:
    token = dict(scope["headers"]).get(b"authorization", b"").decode("latin-1").split()[-1:]
    with suppress(APIException):
        return tokens.read(tokens.AccessToken, token[0]).caller.user_id if token else None
    return None
