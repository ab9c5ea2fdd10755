"""Runs the play application behind uvicorn, on the server's one port."""

import gc
import resource
import socket
from contextlib import suppress

import uvicorn

from server.play.application import Application
from server.play.gateway import Gateway
from server.play.protocol import BoundedProtocol, BoundedSocket

UNREAD_SECONDS = 20
SHUTDOWN_SECONDS = 20
MAX_MESSAGE_BYTES = 64 * 1024


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    both = host == "::" and socket.has_dualstack_ipv6()
    listener = socket.create_server((host, port), family=family, backlog=2048, dualstack_ipv6=both)
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        # Linux then cuts off a client that reads nothing, and frees its buffers.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, UNREAD_SECONDS * 1000)
    return listener


def run(listener: socket.socket, gateway: Gateway) -> None:
    raise_open_file_limit()
    # Each batch of moves makes more than the default 700 objects, and nearly all die with it.
    gc.set_threshold(10_000)
    config = uvicorn.Config(
        Application(gateway),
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
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    uvicorn.Server(config).run([listener])


def raise_open_file_limit() -> None:
    """The usual soft limit of 1,024 open files would be the limit on sockets and streams."""
    now, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    # macOS calls its hard limit infinite, and then refuses more than the kernel's own.
    for wanted in (most, *(step for step in (65_536, 24_576, 10_240) if step > now)):
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
            return
