"""`POST /api/v1/games/{id}/moves`, taken straight to the move queue.

Django's handling of a request would cost more than the move itself. A request that cannot be read
as a move is left to the route's view, which says what is wrong with it.
"""

import asyncio
import time
from functools import lru_cache, partial
from uuid import UUID

from django.core.exceptions import DisallowedHost
from django.http import HttpResponse
from rest_framework.exceptions import APIException

from accounts import tokens
from accounts.authentication import token_in
from accounts.callers import Caller
from core.api.codec import dumps, loads
from core.api.problems import Problem
from core.api.unknown_fields import refuse_unknown
from core.i18n.choice import answering, asked_for, language_of
from games.api.presenters import render_played
from games.api.serializers import MOVE_FIELDS, parse_move
from games.services.mover import Command
from games.services.playing import Played
from server.ops.monitoring.requests import log, request_id
from server.play import answers
from server.play.asgi import Headers, Scope, Send, send_answer
from server.play.move_queue import MoveQueue
from server.site.errors import problem_of

ROUTE = "api/v1/games/<uuid:id>/moves"
JSON = "application/json"


async def serve(game: UUID, scope: Scope, body: bytes, send: Send, queue: MoveQueue) -> bool:
    """Makes the move and answers. False means that the request is no move, and nothing was done."""
    began, given = time.perf_counter(), dict(scope["headers"])
    media_type = given.get(b"content-type", b"").partition(b";")[0].strip().lower()
    if scope["query_string"].strip(b"&") or media_type != JSON.encode():
        return False
    asked = asked_for(given.get(b"accept-language", b"").decode("latin-1"))
    try:
        headers = _common_headers(scope["scheme"], given.get(b"host", b""), given.get(b"origin"))
        token = token_in(given.get(b"authorization", b"").decode("latin-1")) or ""
        caller = tokens.read(tokens.AccessToken, token).caller
        refuse_unknown(move := loads(body), MOVE_FIELDS)
        command = Command(game, caller, *parse_move(move), metered=True, language=asked)
    except (APIException, DisallowedHost):
        return False

    decided: asyncio.Future[Played | Problem] = asyncio.get_running_loop().create_future()
    queue.submit(command, partial(_settle, decided))
    status, own_headers, content = _answer_to(await decided, caller, asked)
    name = request_id(given.get(b"x-request-id", b"").decode("latin-1"))
    log(name, "POST", scope["path"], ROUTE, status, began)
    own = [(key.lower().encode(), value.encode()) for key, value in own_headers.items()]
    await send_answer(send, status, [*headers, *own, (b"x-request-id", name.encode())], content)
    return True


@lru_cache(maxsize=256)
def _common_headers(scheme: str, host: bytes, origin: bytes | None) -> Headers:
    """What the middleware adds to any answer of the API. Raises DisallowedHost."""
    given = [(b"host", host), *([(b"origin", origin)] if origin else [])]
    request = answers.request_of(
        {
            "method": "POST",
            "scheme": scheme,
            "path": "/api/v1",
            "query_string": b"",
            "headers": given,
        }
    )
    request.get_host()
    response = answers.with_headers(lambda request: HttpResponse())(request)
    del response["Content-Type"], response["Content-Language"]
    return answers.headers_of(response)


def _settle(decided: "asyncio.Future[Played | Problem]", outcome: Played | Problem) -> None:
    if not decided.cancelled():
        decided.set_result(outcome)


def _answer_to(
    outcome: Played | Problem, caller: Caller, asked: str
) -> tuple[int, dict[str, str], bytes]:
    if isinstance(outcome, Played):
        try:
            language = language_of(outcome.game.players[caller.user_id].language, asked)
            content = render_played(outcome, caller.user_id, language)
            return 200, {"Content-Type": JSON, "Content-Language": language}, content
        except Exception as error:
            with answering(asked):
                outcome = problem_of(error).worded()
    headers = {"Content-Type": "application/problem+json", "Content-Language": outcome.language}
    return outcome.status, outcome.headers() | headers, dumps(outcome.rfc_9457())
