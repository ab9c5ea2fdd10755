"""Passes a request on to the site process, and its answer back as it comes."""

import asyncio
from contextlib import closing, suppress
from typing import Any, cast

from httptools import HttpResponseParser

from core.api.problems import Problem
from server.play import answers
from server.play.asgi import Headers, Receive, Scope, Send

READ_BYTES = 64 * 1024
SITE_IS_DOWN = Problem(
    503, "unavailable", "Part of the server is restarting. Try again shortly.", retry_after=1
)
NOT_PASSED_ON = {
    *(b"connection", b"keep-alive", b"transfer-encoding", b"upgrade", b"expect"),
    *(b"x-forwarded-for", b"x-forwarded-proto"),
}


class Gateway:
    """An ASGI application for requests whose body has been read. Each gets its own connection."""

    def __init__(self, socket_path: str) -> None:
        self._socket_path = socket_path

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = _Answer()
        parser = HttpResponseParser(cast(Any, answer))
        with suppress(OSError):
            reader, writer = await asyncio.open_unix_connection(self._socket_path)
            with closing(writer):
                writer.write(_head_of(scope) + (await receive())["body"])
                # To the end even if the client has gone, so that the work counts as theirs.
                while not answer.complete and (data := await reader.read(READ_BYTES)):
                    parser.feed_data(data)
                    answer.complete |= answer.started and scope["method"] == "HEAD"
                    await answer.send_by(send, parser.get_status_code())
        if not answer.sent_start:
            await answers.refuse(scope, send, SITE_IS_DOWN)
        # An answer that broke off is left unfinished, and the ASGI server then cuts the connection.


def _head_of(scope: Scope) -> bytes:
    query = b"?" + scope["query_string"] if scope["query_string"] else b""
    headers = [
        *(header for header in scope["headers"] if header[0] not in NOT_PASSED_ON),
        (b"x-forwarded-for", scope["client"][0].encode() if scope["client"] else b""),
        (b"x-forwarded-proto", scope["scheme"].encode()),
        (b"connection", b"close"),
    ]
    line = b"%b %b%b HTTP/1.1" % (scope["method"].encode(), scope["raw_path"], query)
    return b"\r\n".join([line, *(b": ".join(header) for header in headers), b"\r\n"])


class _Answer:
    """Collects what the parser finds in each read."""

    def __init__(self) -> None:
        self.started = self.sent_start = self.complete = False
        self._headers: Headers = []
        self._parts: list[bytes] = []

    def on_header(self, name: bytes, value: bytes) -> None:
        if name not in NOT_PASSED_ON:
            self._headers.append((name, value))

    def on_headers_complete(self) -> None:
        self.started = True

    def on_body(self, part: bytes) -> None:
        self._parts.append(part)

    def on_message_complete(self) -> None:
        self.complete = True

    async def send_by(self, send: Send, status: int) -> None:
        if not self.started:
            return
        if not self.sent_start:
            self.sent_start = True
            await send({"type": "http.response.start", "status": status, "headers": self._headers})
        body, self._parts = b"".join(self._parts), []
        await send({"type": "http.response.body", "body": body, "more_body": not self.complete})
