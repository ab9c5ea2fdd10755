"""JSON that is sent as it is made, for answers that grow with a game or with a user's history.

Any iterator in the data becomes an array. One that reads the database must hold no cursor or
transaction between items, since a slow reader would keep it open.
"""

import time
from collections.abc import Iterator
from itertools import chain
from tempfile import SpooledTemporaryFile
from typing import Any

from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.translation import override

from core.api.codec import dumps
from core.api.shapes import Shape
from core.i18n.catalogues import ENGLISH

CHUNK_BYTES, HEARTBEAT_SECONDS = 64 * 1024, 5
STILL_WORKING = object()
"""What an iterator yields during long work, to keep the connection alive. It is no item."""


class Spool(SpooledTemporaryFile[bytes]):
    """An array that is filled before its turn to be sent. A long one goes to disk."""

    def __init__(self) -> None:
        super().__init__(CHUNK_BYTES)

    def add(self, items: list[Any]) -> "Spool":
        if items:
            self.write((b"," if self.tell() else b"") + dumps(items)[1:-1])
        return self


def streamed(data: object) -> HttpResponseBase:
    """A JSON response that is sent in chunks. A short one goes whole, with its length."""
    chunks = _chunks(_pieces(data))
    with override(ENGLISH):  # As the rest will be, which is made after the request has ended.
        first, second = next(chunks), next(chunks, None)
    if second is None:
        return HttpResponse(first, content_type="application/json")
    return StreamingHttpResponse(chain([first, second], chunks), content_type="application/json")


def whole(data: Any) -> Any:
    """The same data, with lists for its iterators."""
    if isinstance(data, Iterator):
        return [whole(item) for item in data]
    fields = _lazy_fields(data)
    return {key: whole(value) for key, value in fields.items()} if fields else data


def _lazy_fields(data: object) -> dict[str, Any]:
    """All the fields of a dict or a shape, if any of them has to be streamed."""
    fields = data | {} if isinstance(data, dict | Shape) else {}
    return fields if any(isinstance(v, Iterator | Spool) for v in fields.values()) else {}


def _pieces(data: Any) -> Iterator[bytes]:
    if isinstance(data, Spool):
        data.seek(0)
        yield from chain([b"["], iter(lambda: data.read(CHUNK_BYTES), b""), [b"]"])
    elif isinstance(data, Iterator):
        yield b"["
        comma = b""
        for item in data:
            if item is STILL_WORKING:
                yield b""
            else:
                yield comma
                yield from _pieces(item)
                comma = b","
        yield b"]"
    elif fields := _lazy_fields(data):
        for index, (key, value) in enumerate(fields.items()):
            yield (b"," if index else b"{") + dumps(key) + b":"
            yield from _pieces(value)
        yield b"}"
    else:
        yield dumps(data)


def _chunks(pieces: Iterator[bytes]) -> Iterator[bytes]:
    chunk, until = bytearray(), time.monotonic() + HEARTBEAT_SECONDS
    for piece in pieces:
        chunk += piece
        if len(chunk) >= CHUNK_BYTES or (not piece and time.monotonic() >= until):
            # A space means nothing in JSON, and keeps a proxy from giving up on a long silence.
            yield bytes(chunk) or b" "
            chunk, until = bytearray(), time.monotonic() + HEARTBEAT_SECONDS
    if chunk:
        yield bytes(chunk)
