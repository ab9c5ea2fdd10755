"""Reads a request's whole body on the event loop, so that a slow sender never holds a thread."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from typing import Any

from django.conf import settings

Message = dict[str, Any]
Scope = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

BODY_SECONDS = 10
TOO_SLOW = "parlour.too_slow"
ARRIVED = "parlour.arrived"
"""In the scope once the whole request has come, so that reading it needs no timer."""


async def read_body(scope: Scope, receive: Receive) -> bytes | None:
    """The body, or None if the client has gone.

    The scope gets the body's true length, which WSGI needs and a chunked request lacks. Reading
    stops past the limit or the deadline; Django then refuses, in the caller's own error shape.
    """
    limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE or 0
    headers = scope["headers"]
    size = next((int(value) for name, value in headers if name == b"content-length"), 0)
    body, more = bytearray(), size <= limit
    try:
        async with nullcontext() if ARRIVED in scope else asyncio.timeout(BODY_SECONDS):
            while more:
                message = await receive()
                if message["type"] == "http.disconnect":
                    return None
                body += message["body"]
                size = len(body)
                more = message["more_body"] and size <= limit
    except TimeoutError:
        scope[TOO_SLOW] = True
    scope["headers"] = [header for header in headers if header[0] != b"content-length"]
    scope["headers"].append((b"content-length", b"%d" % size))

    return bytes(body)
