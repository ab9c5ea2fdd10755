"""Serves the two schemas. Building one takes up to a second, so each is kept."""

from functools import lru_cache

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.views import SpectacularAPIView
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.request import Request

from core.api.codec import dumps
from core.api.schemas import GENERATING, Json
from games.rules import registry
from server.site.schema.generators import for_generators


class FullSchemaView(SpectacularAPIView):
    content_negotiation_class = DefaultContentNegotiation
    schema = None

    def get(self, request: Request) -> HttpResponse:
        renderer = request.accepted_renderer
        charset = f"; charset={renderer.charset}" if renderer.charset else ""
        return HttpResponse(
            _full(renderer.media_type, _installed()),
            renderer.media_type + charset,
            headers={"Content-Disposition": f'inline; filename="Parlour.{renderer.format}"'},
        )


@require_safe
def v1_schema(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_v1(_installed()), "application/json")


def _installed() -> object:
    """The installed games, as a cache key: nothing else changes a schema."""
    return tuple((rules.kind, rules.version) for rules in registry.every_version())


@lru_cache(len(FullSchemaView.renderer_classes))
def _full(media_type: str, installed: object) -> bytes:
    [renderer] = [r for r in FullSchemaView.renderer_classes if r.media_type == media_type]
    content: bytes = renderer().render(build(), "", {})
    return content


@lru_cache(1)
def _v1(installed: object) -> bytes:
    return dumps(for_generators(build()))


def build() -> Json:
    """The full OpenAPI document."""
    with GENERATING:
        document: Json = SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]
    return document
