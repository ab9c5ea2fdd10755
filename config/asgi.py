"""The one ASGI application. Django runs as WSGI on a few threads; docs/architecture.md says why."""

import os
import time
from typing import Any

from a2wsgi import WSGIMiddleware
from django.conf import settings
from django.core.wsgi import get_wsgi_application

from accounts import outside
from config.serving.body import Receive, Scope, Send, read_body

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
_wsgi: Any = get_wsgi_application()

# Slow work has threads of its own, so that however much of it comes, moves are not kept waiting.
_usual: Any = WSGIMiddleware(_wsgi, workers=settings.THREADS)
_hashing: Any = WSGIMiddleware(_wsgi, workers=2)
_calling_out: Any = WSGIMiddleware(_wsgi, workers=4)
HASHES_A_PASSWORD = ("/auth/login", "/auth/register", "/me/claim", "/admin/login")
CALLS_OUT = ("/auth/google", "/auth/user")


def _threads_for(path: str) -> Any:
    path = path.removesuffix("/")
    if path.endswith(CALLS_OUT):
        return _calling_out
    return _hashing if path.endswith(HASHES_A_PASSWORD) else _usual


async def application(scope: Scope, receive: Receive, send: Send) -> None:
    if scope["type"] != "http":
        await _usual(scope, receive, send)
    elif body := await read_body(scope, receive):
        outside.arrived.set(time.monotonic())
        await _threads_for(scope["path"])(scope, body, send)
