"""The one ASGI application. Django runs as WSGI on a few threads; docs/architecture.md says why."""

import os
from typing import Any

from a2wsgi import WSGIMiddleware
from django.conf import settings
from django.core.wsgi import get_wsgi_application

from config.serving.body import Receive, Scope, Send, read_body

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
_wsgi: Any = get_wsgi_application()
_django: Any = WSGIMiddleware(_wsgi, workers=settings.THREADS)


async def application(scope: Scope, receive: Receive, send: Send) -> None:
    if scope["type"] != "http":
        await _django(scope, receive, send)
    elif body := await read_body(scope, receive):
        await _django(scope, body, send)
