"""JSON in and out."""

import codecs
from collections.abc import Iterable, Mapping
from typing import IO, Any

import msgspec
import orjson
from django.utils.functional import Promise
from rest_framework.exceptions import ParseError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

from core.i18n import gettext as _

MAX_DEPTH = 32


def _plain_text(value: object) -> str:
    """msgspec takes no subclass of `str`, such as Django's safe and lazy strings."""
    if isinstance(value, str | Promise):
        return str.__str__(str(value))
    raise TypeError(f"A {type(value).__name__} cannot be sent as JSON.")


dumps = msgspec.json.Encoder(enc_hook=_plain_text).encode


def loads(content: bytes) -> dict[str, Any]:
    body = content.removeprefix(codecs.BOM_UTF8).strip()
    try:
        data = orjson.loads(body or b"{}")
    except orjson.JSONDecodeError as error:
        raise ParseError(
            _("The body is not valid JSON: {error}.", error=error), "invalid"
        ) from None
    if not isinstance(data, dict):
        raise ParseError(_("The body must be a JSON object."), "invalid")
    if body.count(b"[") + body.count(b"{") > MAX_DEPTH and _too_deep(data):
        raise ParseError(_("JSON can be nested at most {depth} deep.", depth=MAX_DEPTH), "invalid")
    return data


class JsonParser(BaseParser):
    media_type = "application/json"

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> dict[str, Any]:
        return loads(stream.read())


def _too_deep(value: object, depth: int = 1) -> bool:
    if not isinstance(value, dict | list):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return depth > MAX_DEPTH or any(_too_deep(item, depth + 1) for item in inner)


class JsonRenderer(BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(
        self,
        data: Any,
        accepted_media_type: str | None = None,
        renderer_context: Mapping[str, Any] | None = None,
    ) -> bytes:
        return b"" if data is None else dumps(data)


class AlwaysJson(DefaultContentNegotiation):
    """A route has one form of answer, so an odd `Accept` header is no reason to refuse."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type
