"""Takes a plain HTTP move straight to the mover, since Django would cost more than the move.

Anything unusual goes to the route's view, which remains its definition.
"""

import asyncio
import time
from functools import partial
from typing import Any

import orjson
from django.urls import ResolverMatch
from rest_framework.exceptions import APIException

from accounts import tokens
from core.api.codec import dumps, loads
from core.api.problems import Problem
from core.api.unknown_fields import refuse_unknown
from games.api.presenters import present_entry, render_game
from games.api.serializers import MOVE_FIELDS, plain_move
from games.services.mover import Command
from games.services.playing import Played
from server.ops.monitoring.requests import log, request_id
from server.play.body import TOO_SLOW, Scope
from server.play.bridge import Answer, Bridge
from server.play.move_queue import MoveQueue
from server.site.errors import problem_of

DECIDE_THE_HEADERS = (b"host", b"origin")
OF_ONE_ANSWER = (b"content-length", b"content-type", b"x-request-id")
JSON = (b"application/json", b"application/json; charset=utf-8")
MAX_REMEMBERED = 100
LONGEST_BODY = 4096


class Shortcut:
    def __init__(self, queue: MoveQueue, django: Bridge) -> None:
        self._queue, self._django = queue, django
        self._headers: dict[tuple[Any, ...], list[tuple[bytes, bytes]]] = {}
        """What the middleware added to the first move that it let in from this host and origin."""

    async def answer(self, route: ResolverMatch, scope: Scope, body: bytes) -> Answer:
        began, given = time.perf_counter(), dict(scope["headers"])
        source = (scope["scheme"], *map(given.get, DECIDE_THE_HEADERS))
        headers = self._headers.get(source)
        plain = len(given) == len(scope["headers"]) and not scope["query_string"]
        command = (
            _command(route, given, body) if headers and plain and TOO_SLOW not in scope else None
        )
        if headers is None or command is None:
            answer = await self._django.answer(scope, body)
            if answer.status == 200 and plain:
                if len(self._headers) >= MAX_REMEMBERED:
                    self._headers.clear()
                self._headers[source] = [h for h in answer.headers if h[0] not in OF_ONE_ANSWER]
            return answer

        decided: asyncio.Future[Played | Problem] = asyncio.get_running_loop().create_future()
        self._queue.submit(command, partial(_settle, decided))
        status, own, content = _shown(await decided, command)
        name = request_id(given.get(b"x-request-id", b"").decode("latin-1"))
        log(name, "POST", scope["path"], route.route, status, began)
        own += [(b"x-request-id", name.encode()), (b"content-length", b"%d" % len(content))]
        return Answer(status, headers + own, content)


def _settle(decided: "asyncio.Future[Played | Problem]", outcome: Played | Problem) -> None:
    if not decided.cancelled():
        decided.set_result(outcome)


def _command(route: ResolverMatch, headers: dict[bytes, bytes], body: bytes) -> Command | None:
    scheme, _, token = headers.get(b"authorization", b"").partition(b" ")
    whole = len(body) == int(headers[b"content-length"]) <= LONGEST_BODY
    if scheme != b"Bearer" or headers.get(b"content-type") not in JSON or not whole:
        return None
    try:
        caller = tokens.read(tokens.AccessToken, token.decode("latin-1")).caller
        refuse_unknown(given := loads(body), MOVE_FIELDS)
    except APIException:
        return None
    move = plain_move(given)
    return move and Command(route.kwargs["id"], caller, *move, metered=True)


def _shown(
    outcome: Played | Problem, command: Command
) -> tuple[int, list[tuple[bytes, bytes]], bytes]:
    if isinstance(outcome, Played):
        game, entry = outcome
        seat = game.seat_of(getattr(command.caller, "user_id", None))
        try:
            shown = {
                "game": orjson.Fragment(render_game(game, seat)),
                "entry": present_entry(entry, entry.seat),
            }
            return 200, [(b"content-type", b"application/json")], dumps(shown)
        except Exception as error:
            outcome = problem_of(error)
    headers = [(name.lower().encode(), value.encode()) for name, value in outcome.headers().items()]
    headers.append((b"content-type", b"application/problem+json"))
    return outcome.status, headers, dumps(outcome.rfc_9457())
