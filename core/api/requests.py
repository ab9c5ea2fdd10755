"""Facts about a request: who sent it, to what address, and with what in it."""

from collections.abc import Mapping
from functools import cache
from ipaddress import ip_address
from typing import Any, cast

from django.conf import settings
from django.http import HttpRequest
from rest_framework.request import Request
from rest_framework.serializers import Serializer
from rest_framework.throttling import BaseThrottle


@cache
def _parsers(serializer: Any) -> Any:
    """Making a serializer copies all its fields. Validating leaves no trace, so one is shared."""
    return serializer()


def parse(serializer: type[Serializer[Any]], data: Mapping[str, Any]) -> dict[str, Any]:
    return dict(_parsers(cast(Any, serializer)).run_validation(data))


def client_address(request: HttpRequest) -> str | None:
    """Believes X-Forwarded-For only as far as NUM_PROXIES says."""
    try:
        return str(ip_address(BaseThrottle().get_ident(cast(Request, request)) or ""))
    except ValueError:
        return request.META.get("REMOTE_ADDR")


def absolute_url(request: HttpRequest, path: str) -> str:
    return f"{settings.PUBLIC_URL or f'{request.scheme}://{request.get_host()}'}{path}"
