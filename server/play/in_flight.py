"""Caps how many of the site's threads one caller can hold. Further requests wait their turn."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from uuid import UUID
from weakref import WeakValueDictionary

from django.conf import settings
from rest_framework.exceptions import APIException

from accounts import tokens
from accounts.authentication import token_in
from core.api import throttles
from core.i18n import answering
from core.i18n.catalogues import ENGLISH
from server.play.answers import request_of
from server.play.asgi import Receive, Scope
from server.site.languages import asked_language

SHARE_OF_A_CALLER, SHARE_OF_AN_ADDRESS = 1 / 4, 3 / 4
MAX_PENDING = 2000
"""Of one address. A room of 200 that opens a page at once makes six requests each."""


class Slots(asyncio.Semaphore):
    pending = 0
    """Requests that hold a slot or wait for one."""


class InFlight:
    def __init__(self) -> None:
        self._slots: WeakValueDictionary[object, Slots] = WeakValueDictionary()

    async def run(
        self, scope: Scope, receive: Receive, work: Callable[[], Awaitable[None]]
    ) -> None:
        """Does the work in the caller's turn, unless they hang up first. Raises LimitReached."""
        address = scope["client"] and scope["client"][0]
        # With no token, reads are apart from writes, so that pages never wait for password hashes.
        caller = _user_of(scope) or scope["method"] in ("GET", "HEAD")
        own = self._slots_of((address, caller), SHARE_OF_A_CALLER)
        shared = self._slots_of(address, SHARE_OF_AN_ADDRESS)
        if settings.THROTTLE and shared.pending >= MAX_PENDING:
            with answering(asked_language(request_of(scope)) or ENGLISH):
                raise throttles.too_many("in_flight", address, wait=1)
        started = False

        async def work_in_turn() -> None:
            nonlocal started
            async with own, shared:
                started = True
                await work()

        shared.pending += 1
        turn, hang_up = asyncio.ensure_future(work_in_turn()), asyncio.ensure_future(receive())
        try:
            await asyncio.wait([turn, hang_up], return_when=asyncio.FIRST_COMPLETED)
            if started:
                await turn  # The site cannot be stopped, so the slot is held until it is done.
        finally:
            shared.pending -= 1
            turn.cancel()
            hang_up.cancel()

    def _slots_of(self, key: object, share: float) -> Slots:
        return self._slots.setdefault(key, Slots(max(1, int(settings.THREADS * share))))


def _user_of(scope: Scope) -> UUID | None:
    authorization = dict(scope["headers"]).get(b"authorization", b"").decode("latin-1")
    with suppress(APIException):
        if token := token_in(authorization):
            return tokens.read(tokens.AccessToken, token).caller.user_id
    return None
