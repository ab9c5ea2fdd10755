"""Caps how many of the site's threads one caller can hold. Further requests wait their turn."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from uuid import UUID
from weakref import WeakValueDictionary

from django.conf import settings
from rest_framework.exceptions import APIException

from accounts import tokens
from accounts.authentication import token_in
from core.api import throttles
from server.play.asgi import Scope

MAX_IN_LINE = 2000
"""A room of 200 that opens a page at once makes six requests each, from one address."""


class Line(asyncio.Semaphore):
    length = 0


class InFlight:
    def __init__(self) -> None:
        self._lines: WeakValueDictionary[object, Line] = WeakValueDictionary()

    @asynccontextmanager
    async def turn(self, scope: Scope) -> AsyncIterator[None]:
        """Waits for the caller's turn, or raises LimitReached if their line is full."""
        user = _user_of(scope)
        address = scope["client"] and scope["client"][0]
        # An address has two lines, so that a room's pages do not wait for its password hashes.
        key = user or (address, scope["method"] in ("GET", "HEAD"))
        line = self._lines.setdefault(key, Line(max(1, settings.THREADS // 4)))
        if settings.THROTTLE and line.length >= MAX_IN_LINE:
            raise throttles.too_many("in_flight", user or address, wait=1)
        line.length += 1
        try:
            async with line:
                yield
        finally:
            line.length -= 1


def _user_of(scope: Scope) -> UUID | None:
    authorization = dict(scope["headers"]).get(b"authorization", b"").decode("latin-1")
    with suppress(APIException):
        if token := token_in(authorization):
            return tokens.read(tokens.AccessToken, token).caller.user_id
    return None
