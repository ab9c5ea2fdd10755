"""Sends each request to the threads that suit it."""

import re
import time
from functools import partial
from uuid import UUID

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.urls.converters import UUIDConverter

from accounts import outside
from config.serving import streams
from config.serving.batching import Batcher
from config.serving.body import Receive, Scope, Send, read_body
from config.serving.bridge import Bridge
from config.serving.lifespan import lifespan

A_MOVE = re.compile(f"/api/v1/games/({UUIDConverter.regex})/moves")
HASHES_A_PASSWORD = (
    "/auth/login",
    "/auth/register",
    "/me/claim",
    "/me/password",
    "/confirm",
    "/admin/login",
)
ME = "/api/v1/me"
CALLS_OUT = ("/auth/google", "/auth/user", "/gaas/games", "/token")
THINKS = ("/hint", "/analysis", "/me/export")


class Application:
    def __init__(self) -> None:
        django = WSGIHandler()
        self._usual = Bridge(django, settings.THREADS)
        self._moving = Batcher(django, alone=self._usual)
        # Slow work has threads of its own, so that no amount of it keeps a move waiting.
        self._hashing = Bridge(django, 2)
        self._calling_out = Bridge(django, 4)
        self._thinking = Bridge(django, 1)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await lifespan(receive, send)
        elif (body := await read_body(scope, receive)) is not None:
            path = scope["path"].removesuffix("/")
            if scope["method"] == "POST" and (move := A_MOVE.fullmatch(path)):
                await self._moving(UUID(move[1]), scope, body, send)
            elif path.endswith("/stream"):
                await streams.serve(scope, receive, send, partial(self._usual, scope, body))
            elif path.endswith(CALLS_OUT):
                outside.arrived.set(time.monotonic())
                await self._calling_out(scope, body, send)
            elif path.endswith(HASHES_A_PASSWORD) or (path == ME and scope["method"] != "GET"):
                await self._hashing(scope, body, send)
            elif path.endswith(THINKS):
                await self._thinking(scope, body, send)
            else:
                await self._usual(scope, body, send)
