"""Starts uvicorn. The reloader imports this module before Django is set up."""

import signal
import socket
from contextlib import suppress
from functools import partial
from importlib import import_module

import uvicorn

from config import environment
from server.play.companion import worker_beside
from server.play.protocol import BoundedProtocol, BoundedSocket, ChangeReload, Multiprocess

UNREAD_SECONDS = 20
MAX_MESSAGE_BYTES = 64 * 1024


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    both = host == "::" and socket.has_dualstack_ipv6()
    listener = socket.create_server((host, port), family=family, backlog=2048, dualstack_ipv6=both)
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        # Linux then cuts off a client that reads nothing, and frees its buffers.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, UNREAD_SECONDS * 1000)
    return listener


def run(listener: socket.socket, *, reload: bool, workers: int) -> None:
    _allow_many_connections()
    config = uvicorn.Config(
        "config.asgi:application",
        reload=reload,
        reload_dirs=[str(environment.ROOT)] if reload else None,
        workers=workers,
        timeout_worker_healthcheck=30,
        lifespan="on",
        http=BoundedProtocol,
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=False,
        ws=BoundedSocket,
        ws_max_size=MAX_MESSAGE_BYTES,
        ws_ping_interval=15,
        ws_ping_timeout=30,
        # Compression would cost more memory than the rest of a socket, for messages of a kilobyte.
        ws_per_message_deflate=False,
        timeout_keep_alive=65,
        timeout_graceful_shutdown=20,
    )
    if reload:
        # The worker starts inside the reloaded process, so that it gets the new code too.
        ChangeReload(config, target=partial(_serve, config), sockets=[listener]).run()
    else:
        _serve(config, [listener])


def _allow_many_connections() -> None:
    """The usual soft limit of 1,024 open files would be the limit on streams."""
    with suppress(ImportError):  # Windows has no such limit.
        resource = import_module("resource")
        now, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        # macOS calls its hard limit infinite, and then refuses more than the kernel's own.
        for wanted in (most, *(step for step in (65_536, 24_576, 10_240) if step > now)):
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
                return


def _serve(config: uvicorn.Config, sockets: list[socket.socket] | None) -> None:
    # After a clean stop uvicorn raises its signal again, which must not cut the listing_chores short.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), worker_beside():
        if config.workers > 1:
            Multiprocess(config, sockets=sockets or []).run()
        else:
            uvicorn.Server(config).run(sockets)
