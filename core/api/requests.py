"""Facts about a request: who sent it, to what address, and with what in it."""

from collections.abc import Mapping
from functools import cache
from typing import Any, cast

from django.conf import settings
from django.http import HttpRequest
from rest_framework.serializers import Serializer


@cache
def _parsers(serializer: Any) -> Any:
    """One shared instance: making a serializer is slow, and validating does not change it."""
    return serializer()


def parse(serializer: type[Serializer[Any]], data: Mapping[str, Any]) -> dict[str, Any]:
    return dict(_parsers(cast(Any, serializer)).run_validation(data))


def client_address(request: HttpRequest) -> str | None:
    """The client's address. Behind a proxy, the server has already put it in REMOTE_ADDR."""
    return request.META.get("REMOTE_ADDR")


def absolute_url(request: HttpRequest, path: str) -> str:
    return f"{settings.PUBLIC_URL or f'{request.scheme}://{request.get_host()}'}{path}"
