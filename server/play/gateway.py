"""Passes a request on to the site process, and its answer back as it comes."""

import asyncio
from contextlib import closing, suppress
from typing import Any, cast

from httptools import HttpResponseParser

from core.api.problems import Problem
from core.i18n import gettext_lazy
from server.play import answers
from server.play.asgi import Headers, Receive, Scope, Send

READ_BYTES = 64 * 1024
SECONDS_TO_ANSWER, SECONDS_TO_BE_READY = 60, 5
NO_ANSWER = Problem(
    503,
    "unavailable",
    gettext_lazy(
        "Part of the server is restarting. If you were changing something, check whether it was "
        "saved before you try again."
    ),
    retry_after=1,
)
OF_ONE_CONNECTION = {b"connection", b"keep-alive", b"transfer-encoding", b"upgrade", b"expect"}


class Gateway:
    """An ASGI application for requests whose body has been read. Each gets its own connection."""

    def __init__(self, reads: str, writes: str) -> None:
        """Each is the path of a site's socket. They may be the same."""
        self._reads, self._writes = reads, writes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = _Answer()
        site = self._reads if scope["method"] in ("GET", "HEAD") else self._writes
        with suppress(OSError, TimeoutError):
            async with asyncio.timeout(_seconds_to_answer(scope["path"])) as deadline:
                reader, writer = await asyncio.open_unix_connection(site)
                with closing(writer):
                    writer.write(_head_of(scope) + (await receive())["body"])
                    while not answer.complete and (data := await reader.read(READ_BYTES)):
                        deadline.reschedule(None)
                        await answer.relay(data, send)
        if not answer.started:
            await answers.refuse(scope, send, NO_ANSWER)
        elif scope["method"] == "HEAD" and not answer.complete:
            await send({"type": "http.response.body"})
        # Any other answer that broke off is left unfinished, and its connection is then cut.


def _seconds_to_answer(path: str) -> float | None:
    if path.startswith("/admin/"):
        return None  # An action on a thousand rows takes minutes.
    return SECONDS_TO_BE_READY if path == "/ready" else SECONDS_TO_ANSWER


def _head_of(scope: Scope) -> bytes:
    ours = {
        b"x-forwarded-for": scope["client"][0].encode() if scope["client"] else b"",
        b"x-forwarded-proto": scope["scheme"].encode(),
        b"connection": b"close",
    }
    theirs = [h for h in scope["headers"] if h[0] not in OF_ONE_CONNECTION and h[0] not in ours]
    if b"host" not in dict(theirs):
        ours[b"host"] = b"localhost"  # HTTP/1.0 needs none.
    query = b"?" + scope["query_string"] if scope["query_string"] else b""
    line = b"%b %b%b HTTP/1.1" % (scope["method"].encode(), scope["raw_path"], query)
    return b"\r\n".join([line, *map(b": ".join, [*theirs, *ours.items()]), b"\r\n"])


class _Answer:
    """The site's answer, as far as it has been read. The parser calls the `on_` methods."""

    def __init__(self) -> None:
        self.started = self.complete = self._has_headers = False
        self._headers: Headers = []
        self._parts: list[bytes] = []
        self._parser = HttpResponseParser(cast(Any, self))

    async def relay(self, data: bytes, send: Send) -> None:
        self._parser.feed_data(data)
        if self._has_headers and not self.started:
            self.started, status = True, self._parser.get_status_code()
            await send({"type": "http.response.start", "status": status, "headers": self._headers})
        if self.started:
            body, self._parts = b"".join(self._parts), []
            await send({"type": "http.response.body", "body": body, "more_body": not self.complete})

    def on_header(self, name: bytes, value: bytes) -> None:
        if name not in OF_ONE_CONNECTION:
            self._headers.append((name, value))

    def on_headers_complete(self) -> None:
        self._has_headers = True

    def on_body(self, part: bytes) -> None:
        self._parts.append(part)

    def on_message_complete(self) -> None:
        self.complete = True
