"""uvicorn's HTTP and WebSocket, with the limits that they lack.

This is the one file that uses uvicorn's private APIs, which is why its minor version is pinned.
"""

import asyncio
from typing import cast

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from uvicorn.supervisors import ChangeReload, Multiprocess
from websockets.frames import Frame

from config.server.body import ARRIVED, BODY_SECONDS, Scope

__all__ = ["BoundedProtocol", "BoundedSocket", "ChangeReload", "Multiprocess"]

LARGEST_HEAD = 64 * 1024
MOST_FRAGMENTS = 1024


class BoundedProtocol(HttpToolsProtocol):
    _timer: asyncio.TimerHandle | None = None
    _head_bytes = 0
    _in_head = False

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._await_head()

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._in_head = True

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        if self.transport.get_protocol() is not self:
            return  # It has become a WebSocket.
        # Most heads come whole, and need no timer. Stray bytes after an answer do need one,
        # since they have cancelled the keep-alive timer.
        if self._in_head or (self.cycle and self.cycle.response_complete):
            self._await_head()
        if self._timer:
            self._head_bytes += len(data)
            if self._head_bytes > LARGEST_HEAD and not self.transport.is_closing():
                self.send_400_response(f"A request's headers can be at most {LARGEST_HEAD} bytes.")

    def on_headers_complete(self) -> None:
        self._stop_waiting()
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        cast(Scope, self.scope)[ARRIVED] = True
        super().on_message_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_waiting()
        super().connection_lost(exc)

    def _await_head(self) -> None:
        self._timer = self._timer or self.loop.call_later(BODY_SECONDS, self.transport.close)

    def _stop_waiting(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer, self._head_bytes, self._in_head = None, 0, False


class BoundedSocket(WebSocketsSansIOProtocol):
    def start_keepalive(self) -> None:
        super().start_keepalive()
        # The handshake is over, and it would otherwise be a quarter of an idle socket's memory.
        del self.request, self.response

    def handle_cont(self, event: Frame) -> None:
        # Empty fragments never reach the limit on a message's size.
        if len(self.frames) < MOST_FRAGMENTS:
            super().handle_cont(event)
        elif not self.close_sent:
            self.conn.fail(1009, f"A message can have at most {MOST_FRAGMENTS} fragments.")
            self.handle_parser_exception()

    def send_receive_event_to_app(self) -> None:
        # uvicorn would log a traceback for each client that sends such text.
        try:
            if self.curr_msg_data_type == "text" and not self.close_sent:
                b"".join(self.frames).decode()
        except UnicodeDecodeError:
            self.conn.fail(1007, "A message must be UTF-8.")
            self.handle_parser_exception()
        super().send_receive_event_to_app()

    def handle_ping(self) -> None:
        # Pongs are written whether or not the client reads, and would pile up here.
        if self.transport.get_write_buffer_size() > 16 * LARGEST_HEAD:
            self.transport.abort()
        elif not self.transport.is_closing():
            super().handle_ping()
