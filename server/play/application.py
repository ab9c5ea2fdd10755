"""Sends each request to the threads that its view asks for."""

import time
from functools import partial

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.urls import Resolver404, ResolverMatch, resolve

from core.api.lanes import lane_of
from core.outbound import outside
from server.play import sockets, streams
from server.play.body import Receive, Scope, Send, read_body
from server.play.bridge import Bridge
from server.play.lifespan import lifespan
from server.play.move_queue import MoveQueue
from server.play.proxies import resolve_client
from server.play.sharing import UserTurns
from server.play.shortcut import Shortcut
from server.site.middleware import routed_path


class Application:
    def __init__(self) -> None:
        self._moves = MoveQueue()
        django, turns = WSGIHandler(), UserTurns(self._moves.in_play)
        self._usual = Bridge(django, settings.THREADS, turns)
        self._shortcut = Shortcut(self._moves, self._usual)
        self._bridges = {
            "hashing": Bridge(django, 2),
            "calling_out": Bridge(django, 4),
            "health": Bridge(django, 1),
            "thinking": Bridge(django, 1, turns),
            "bulk": Bridge(django, 1, turns),
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await lifespan(receive, send)
            return
        resolve_client(scope)
        if scope["type"] == "websocket":
            route = _route(scope["path"])
            if route and lane_of(route, "GET") == "socket":
                await sockets.serve(scope, receive, send, self._usual, self._moves)
            else:
                await send({"type": "websocket.close"})
        elif (body := await read_body(scope, receive)) is not None:
            outside.arrived.set(time.monotonic())
            route = _route(scope["path"])
            lane = lane_of(route, scope["method"]) if route else "usual"
            if route and lane == "move":
                await (await self._shortcut.answer(route, scope, body)).send_by(send)
            elif lane == "bulk":
                await self._bridges[lane].stream(scope, body, receive, send)
            elif routed_path(scope["path"]) == "/health":
                # Every other thread may be waiting for the database.
                await self._bridges["health"](scope, body, send)
            elif lane == "stream":
                await streams.serve(scope, receive, send, partial(self._usual, scope, body))
            else:
                await self._bridges.get(lane, self._usual)(scope, body, send)


def _route(path: str) -> ResolverMatch | None:
    try:
        route = resolve(routed_path(path))
    except Resolver404:
        return None
    # The patterns that did not match would be a third of an idle socket's memory.
    route.tried = None
    return route
