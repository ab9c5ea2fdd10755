"""Sends each request to the threads that its view asks for."""

import time
from functools import partial

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.urls import Resolver404, ResolverMatch, resolve

from config.server import streams
from config.server.batching import Batcher
from config.server.body import Receive, Scope, Send, read_body
from config.server.bridge import Bridge
from config.server.lifespan import lifespan
from config.server.middleware import routed_path
from core.api.lanes import lane_of
from core.outbound import outside


class Application:
    def __init__(self) -> None:
        django = WSGIHandler()
        self._usual = Bridge(django, settings.THREADS)
        self._moving = Batcher(django, alone=self._usual)
        self._bridges = {
            "usual": self._usual,
            "hashing": Bridge(django, 2),
            "calling_out": Bridge(django, 4),
            "thinking": Bridge(django, 1),
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await lifespan(receive, send)
        elif (body := await read_body(scope, receive)) is not None:
            outside.arrived.set(time.monotonic())
            route = _route(scope["path"])
            lane = lane_of(route, scope["method"]) if route else "usual"
            if route and lane == "move":
                await self._moving(route.kwargs["id"], scope, body, send)
            elif lane == "stream":
                await streams.serve(scope, receive, send, partial(self._usual, scope, body))
            else:
                await self._bridges[lane](scope, body, send)


def _route(path: str) -> ResolverMatch | None:
    try:
        return resolve(routed_path(path))
    except Resolver404:
        return None
