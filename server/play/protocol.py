"""uvicorn's HTTP and WebSocket, with the limits that they lack.

This is the one file that uses uvicorn's private APIs, which is why its minor version is pinned.
"""

import asyncio
from typing import cast

from uvicorn.protocols.http.flow_control import FlowControl
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame

from server.play.asgi import ARRIVED, BODY_SECONDS, Scope

MAX_HEAD_BYTES = 64 * 1024
MAX_REFUSED_BODY_BYTES = 1024 * 1024
"""How much of a refused body is read and dropped. A client that is sending may not yet read."""
MAX_FRAGMENTS = 1024
BLANK_LINE = b"\r\n\r\n"


class Flow(FlowControl):
    held = b""
    """What came after the request that is being answered. Nothing is read until it is used up."""

    def resume_reading(self) -> None:
        if not self.held:
            super().resume_reading()


class BoundedProtocol(HttpToolsProtocol):
    """Gives the parser one request at a time, so that each is measured and timed by itself."""

    flow: Flow
    _timer: asyncio.TimerHandle | None = None
    _in_body = False
    _body_bytes = 0
    _declared_bytes = 0
    _other_bytes = 0
    """Of the head; or after it, of the chunks' sizes, extensions and trailers."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.flow = Flow(transport)
        self._start_waiting()

    def data_received(self, data: bytes) -> None:
        data, self.flow.held, start = self.flow.held + data, b"", 0
        while start < len(data):
            if self.cycle and not (self._in_body or self.cycle.response_complete):
                self.flow.held = data[start:]
                self.flow.pause_reading()
                return
            end = self._end_of_piece(data, start)
            self._other_bytes += end - start
            if not self._in_body and self._other_bytes > MAX_HEAD_BYTES:
                self._refuse("line and headers")
                return
            super().data_received(data[start:end])
            if self.transport.is_closing() or self.transport.get_protocol() is not self:
                return
            if self._other_bytes > MAX_HEAD_BYTES or self._body_bytes > MAX_REFUSED_BODY_BYTES:
                self._refuse("body, like its chunk extensions and trailers,")
                return
            if not self._other_bytes and self.parser.should_upgrade():
                # The parser skips the body of such a request, which must not pass for the next.
                self.cycle.keep_alive = False
            start = end
        # Most requests come whole, and need no timer.
        if self._in_body or self._other_bytes:
            self._start_waiting()

    def _end_of_piece(self, data: bytes, start: int) -> int:
        """A request can end only with its declared length, or with a blank line."""
        if self._in_body and self._declared_bytes:
            return min(len(data), start + self._declared_bytes - self._body_bytes)
        if start == 0 and (found := data.find(b"\n", 0, 3)) >= 0:
            return found + 1  # The blank line may have begun in the last read.
        found = data.find(BLANK_LINE, max(0, start - 2))
        return len(data) if found < 0 else found + len(BLANK_LINE)

    def _refuse(self, part: str) -> None:
        if self._in_body and self.cycle.response_started:
            self.transport.close()
        else:
            self.send_400_response(f"A request's {part} can be at most {MAX_HEAD_BYTES} bytes.")

    def on_headers_complete(self) -> None:
        self._stop_waiting()
        self._in_body = True
        self._declared_bytes = int(dict(self.headers).get(b"content-length", 0))
        super().on_headers_complete()
        if not self.parser.should_upgrade():
            # Trailers go here, where they cannot pass for headers that a proxy has checked.
            self.headers = []

    def on_body(self, body: bytes) -> None:
        self._body_bytes += len(body)
        self._other_bytes -= len(body)
        super().on_body(body)

    def on_message_complete(self) -> None:
        if self._other_bytes > MAX_HEAD_BYTES:
            return  # It is about to be refused.
        self._stop_waiting()
        self._in_body, self._body_bytes = False, 0
        cast(Scope, self.scope)[ARRIVED] = True
        super().on_message_complete()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        if self.flow.held and not self.transport.is_closing():
            self.data_received(b"")
            self.flow.resume_reading()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_waiting()
        super().connection_lost(exc)

    def _start_waiting(self) -> None:
        # A late body is first refused with a 408, which needs time to go out.
        seconds = BODY_SECONDS * (2 if self._in_body else 1)
        self._timer = self._timer or self.loop.call_later(seconds, self.transport.close)

    def _stop_waiting(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer, self._other_bytes = None, 0


class BoundedSocket(WebSocketsSansIOProtocol):
    _timer: asyncio.TimerHandle | None = None

    def handle_events(self) -> None:
        super().handle_events()
        # Pongs may come between fragments. A single frame that never ends misses its ping.
        if self.frames and not self._timer:
            self._timer = self.loop.call_later(BODY_SECONDS, self._give_up_on_message)

    def _give_up_on_message(self) -> None:
        if self.close_sent or self.transport.is_closing():
            return
        if self.read_paused:
            self._timer = self.loop.call_later(BODY_SECONDS, self._give_up_on_message)
        else:
            self.conn.fail(1008, f"A message must arrive within {BODY_SECONDS} seconds.")
            self.handle_parser_exception()

    def start_keepalive(self) -> None:
        super().start_keepalive()
        # The handshake is over, and it would otherwise be a quarter of an idle socket's memory.
        del self.request, self.response

    def handle_cont(self, event: Frame) -> None:
        # Empty fragments never reach the limit on a message's size.
        if len(self.frames) < MAX_FRAGMENTS:
            super().handle_cont(event)
        elif not self.close_sent:
            self.conn.fail(1009, f"A message can have at most {MAX_FRAGMENTS} fragments.")
            self.handle_parser_exception()

    def send_receive_event_to_app(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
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
        if self.transport.get_write_buffer_size() > 16 * MAX_HEAD_BYTES:
            self.transport.abort()
        elif not self.transport.is_closing():
            super().handle_ping()
