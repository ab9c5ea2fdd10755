"""The answers that the play process gives itself, with headers from Django's middleware."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from io import BytesIO
from typing import Any, TypeVar

from corsheaders.middleware import CorsMiddleware
from django.core.handlers.asgi import ASGIRequest
from django.core.handlers.wsgi import WSGIHandler
from django.db import close_old_connections
from django.http import HttpRequest, HttpResponse
from django.middleware.clickjacking import XFrameOptionsMiddleware
from django.middleware.security import SecurityMiddleware

from core.api.problems import Problem
from server.ops.monitoring.requests import RequestLog
from server.play.asgi import Headers, Scope, Send, for_django, send_answer
from server.site import errors
from server.site.languages import Language

T = TypeVar("T")
View = Callable[[HttpRequest], HttpResponse]

_readers = ThreadPoolExecutor(2, thread_name_prefix="reader")
_django = cache(WSGIHandler)


def with_connection(work: Callable[[], T]) -> T:
    """Does the work on this thread, with its database connection renewed if that is broken."""
    close_old_connections()
    return work()


async def on_a_reader(read: Callable[[], T]) -> T:
    """Runs a short read of the database, on one of the two threads that all connections share."""
    return await asyncio.get_running_loop().run_in_executor(_readers, with_connection, read)


def request_of(scope: Scope) -> HttpRequest:
    return ASGIRequest(for_django(scope), BytesIO())


async def from_django(scope: Scope) -> Any:
    """Django's response to the start of a stream or a socket, which passes its usual checks."""
    return await on_a_reader(lambda: _django().get_response(request_of(scope)))


def with_headers(view: View) -> View:
    """The view, inside the middleware that adds headers to an answer of the API."""
    outermost: Any = CorsMiddleware(SecurityMiddleware(Language(XFrameOptionsMiddleware(view))))  # type: ignore[arg-type]
    return outermost  # type: ignore[no-any-return]


def headers_of(response: HttpResponse) -> Headers:
    """All but the length, which is for whoever sends the content to add."""
    pairs = ((name.lower().encode(), value.encode("latin-1")) for name, value in response.items())
    return [pair for pair in pairs if pair[0] != b"content-length"]


async def send_response(send: Send, response: HttpResponse) -> None:
    await send_answer(send, response.status_code, headers_of(response), response.content)


async def answer(scope: Scope, send: Send, view: View) -> None:
    """Serves the request on the event loop, so the view must not wait for anything."""
    await send_response(send, RequestLog(with_headers(view))(request_of(scope)))


async def refuse(scope: Scope, send: Send, problem: Problem) -> None:
    await answer(scope, send, lambda request: errors.respond(request, problem))
