"""Reading a request and sending an answer, in ASGI's terms."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from typing import Any

from core.api.problems import Problem
from core.i18n import gettext_lazy
from server.site.errors import MAX_BODY_BYTES, TOO_LARGE

Message = dict[str, Any]
Scope = dict[str, Any]
Headers = list[tuple[bytes, bytes]]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
App = Callable[[Scope, Receive, Send], Awaitable[None]]

BODY_SECONDS = 10
TOO_SLOW = Problem(
    408,
    "too_slow",
    gettext_lazy("The body did not arrive in {seconds} seconds.", seconds=BODY_SECONDS),
)
ARRIVED = "parlour.arrived"
"""In the scope once the whole request has come, so that reading it needs no timer."""


async def read_body(scope: Scope, receive: Receive) -> bytes | Problem | None:
    """The whole body, why it is refused, or None if the client has gone.

    It is read here, on the event loop, so that a slow sender never holds a thread.
    """
    if int(dict(scope["headers"]).get(b"content-length", 0)) > MAX_BODY_BYTES:
        return TOO_LARGE
    body = bytearray()
    try:
        async with nullcontext() if ARRIVED in scope else asyncio.timeout(BODY_SECONDS):
            while (message := await receive())["type"] == "http.request":
                body += message.get("body", b"")
                if len(body) > MAX_BODY_BYTES:
                    return TOO_LARGE
                if not message.get("more_body"):
                    return bytes(body)
    except TimeoutError:
        return TOO_SLOW
    return None


def for_django(scope: Scope, body: bytes = b"") -> Scope:
    """The scope of a request whose body has been read, in a form that Django can take."""
    headers = [
        (name, _without_charset(value) if name == b"content-type" else value)
        for name, value in scope["headers"]
        # WSGI would take X_Forwarded_For for X-Forwarded-For.
        if b"_" not in name and name not in (b"content-length", b"transfer-encoding")
    ]
    return scope | {"headers": [*headers, (b"content-length", b"%d" % len(body))]}


def _without_charset(content_type: bytes) -> bytes:
    """All text is read as UTF-8. Django would crash on a parameter that names an odd encoding."""
    media_type, *parameters = content_type.split(b";")
    boundary = [each for each in parameters if each.strip().lower().startswith(b"boundary=")]
    return b";".join([media_type, *boundary])


async def send_answer(send: Send, status: int, headers: Headers, content: bytes) -> None:
    headers = [*headers, (b"content-length", b"%d" % len(content))]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": content})
