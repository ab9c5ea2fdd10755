"""The play process's ASGI application. It passes every request that is not its own to the site."""

import re
from functools import partial
from uuid import UUID

from core.api.problems import Problem
from core.api.refusals import LimitReached
from core.i18n import gettext_lazy
from server.ops.monitoring.probes import health
from server.play import answers, http_moves, sockets, streams
from server.play.asgi import App, Message, Receive, Scope, Send, for_django, read_body
from server.play.in_flight import InFlight
from server.play.lifespan import lifespan
from server.play.move_queue import MoveQueue
from server.play.proxies import resolve_client
from server.site import process as site_process
from server.site.middleware import routed_path

SOCKET = "/api/v1/socket"
STREAM = re.compile(r"/api/v1/(me|games/[^/]+)/stream")
MOVE = re.compile(r"/api/v1/games/([0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})/moves")
STALLED = Problem(
    503, "moves_stalled", gettext_lazy("Moves cannot be made just now."), retry_after=2
)


class Application:
    def __init__(self, site: App | None = None) -> None:
        """With no `site` to pass requests to, Django serves them in this process."""
        self._site = site or site_process.application()
        self._moves, self._in_flight = MoveQueue(), InFlight()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await lifespan(receive, send, self._moves)
            return
        resolve_client(scope)
        path = routed_path(scope["path"])
        if scope["type"] == "websocket":
            if path == SOCKET:
                await sockets.serve(scope, receive, send, self._moves)
            else:
                await send({"type": "websocket.close"})
            return

        body, method = await read_body(scope, receive), scope["method"]
        if body is None:
            return
        if isinstance(body, Problem):
            await answers.refuse(scope, send, body)
        elif method == "POST" and (move := MOVE.fullmatch(path)):
            if not await http_moves.serve(UUID(move[1]), scope, body, send, self._moves):
                await self._pass_on(scope, body, receive, send)
        elif method == "GET" and STREAM.fullmatch(path):
            await streams.serve(scope, receive, send)
        elif method in ("GET", "HEAD") and path == "/health":
            # Here, because all of the site's threads may be waiting for the database.
            await answers.answer(scope, send, health)
        elif path == "/ready" and self._moves.is_stalled():
            await answers.refuse(scope, send, STALLED)
        else:
            await self._pass_on(scope, body, receive, send)

    async def _pass_on(self, scope: Scope, body: bytes, receive: Receive, send: Send) -> None:
        async def give_body() -> Message:
            return {"type": "http.request", "body": body}

        try:
            work = partial(self._site, for_django(scope, body), give_body, send)
            await self._in_flight.run(scope, receive, work)
        except LimitReached as refusal:
            await answers.refuse(scope, send, Problem.of(refusal))
