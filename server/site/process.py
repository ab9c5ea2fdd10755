"""Runs Django behind uvicorn, on a private socket that only the play process calls."""

import os
import socket
import threading
from typing import Any, cast

import uvicorn
from a2wsgi import WSGIMiddleware
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from whitenoise.middleware import WhiteNoiseFileResponse

from accounts import programs
from core.jobs.threads import repeat
from games.services import watchdog

NICENESS = 5
"""Only a little lower than play: on SQLite, this process can hold the lock that a move needs."""
RECORD_TOKEN_USE_SECONDS = 4

# The adapter queues ten blocks for each answer. At this size any of our files fits in the queue, so
# a slow download holds no thread.
WhiteNoiseFileResponse.block_size = 256 * 1024


def application() -> Any:
    """Django as an ASGI application. Its threads last, and so do their database connections."""
    return WSGIMiddleware(cast(Any, WSGIHandler()), workers=settings.THREADS)


def run(listener: socket.socket) -> None:
    os.nice(NICENESS)
    watchdog.start(threading.Event())
    repeat("tokens", programs.record_use, every=RECORD_TOKEN_USE_SECONDS, stop=threading.Event())
    config = uvicorn.Config(
        application(),
        lifespan="off",
        ws="none",
        # The play process overwrites these headers, and adds the date.
        proxy_headers=True,
        forwarded_allow_ips="*",
        date_header=False,
        server_header=False,
        log_config=None,
        access_log=False,
    )
    uvicorn.Server(config).run([listener])
