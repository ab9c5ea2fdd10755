"""Keeps one user from taking all the threads that everybody shares."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from uuid import UUID
from weakref import WeakValueDictionary

from rest_framework.exceptions import APIException

from accounts import tokens
from config.server.body import Scope


class UserTurns:
    """A user's requests are served one at a time, so that nobody waits behind many of them."""

    def __init__(self) -> None:
        self._lines: WeakValueDictionary[UUID, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def of(self, scope: Scope) -> AsyncIterator[None]:
        user = _user_in(scope)
        async with self._lines.setdefault(user, asyncio.Lock()) if user else asyncio.Lock():
            yield


def _user_in(scope: Scope) -> UUID | None:
    token = dict(scope["headers"]).get(b"authorization", b"").partition(b" ")[2]
    with suppress(APIException):
        return (
            tokens.read(tokens.AccessToken, token.decode("latin-1")).caller.user_id
            if token
            else None
        )
    return None
