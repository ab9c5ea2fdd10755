"""Facts about a request: who sent it, to what address, and with what in it."""

from collections.abc import Mapping
from functools import cache
from typing import Any, cast

from django.conf import settings
from django.http import HttpRequest
from rest_framework.serializers import Serializer


@cache
def _parsers(serializer: Any) -> Any:
    """Making a serializer copies all its fields. Validating leaves no trace, so one is shared."""
    return serializer()


def parse(serializer: type[Serializer[Any]], data: Mapping[str, Any]) -> dict[str, Any]:
    return dict(_parsers(cast(Any, serializer)).run_validation(data))


def client_address(request: HttpRequest) -> str | None:
    """Behind a proxy too: the server has put the client's own address in place of the proxy's."""
    return request.META.get("REMOTE_ADDR")


def absolute_url(request: HttpRequest, path: str) -> str:
    return f"{settings.PUBLIC_URL or f'{request.scheme}://{request.get_host()}'}{path}"
