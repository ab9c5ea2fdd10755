"""Calls to addresses that users give. They must never lead into the server's own network."""

import asyncio
import socket
import time
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import NamedTuple

import httpx
from django.conf import settings
from django.utils.http import parse_http_date_safe
from rest_framework import serializers

from core.i18n import gettext as _
from core.i18n import look_up, translatable
from core.jobs.registry import off_the_database
from core.outbound.http_client import Unreachable, trust, within
from core.outbound.outbox import Refused

LOOKUP_SECONDS = 5.0
MAX_URL_LENGTH = 2000
_UNICAST, _NAT64 = ip_network("2000::/3"), ip_network("64:ff9b::/96")


class AddressField(serializers.CharField):
    def __init__(self) -> None:
        super().__init__(
            max_length=MAX_URL_LENGTH, help_text="An https URL on the public internet."
        )

    def to_internal_value(self, data: str) -> str:
        url = super().to_internal_value(data)
        try:
            within(LOOKUP_SECONDS, _addresses(_parse(url)))
        except (Refused, Unreachable) as trouble:
            # The reason is raised in English, because a delivery stores it too.
            advice = _("This cannot be called: {reason}.", reason=look_up(str(trouble)))
            raise serializers.ValidationError(advice) from None
        return url


class Reply(NamedTuple):
    status: int
    retry_after: float
    """In seconds, or 0."""


def post(url: str, content: bytes, headers: dict[str, str], *, seconds: float) -> Reply:
    """Posts to a URL whose address passes the guard. It follows no redirect, and reads no body."""
    with off_the_database():
        return within(seconds, _post(_parse(url), content, headers))


async def _post(url: httpx.URL, content: bytes, headers: dict[str, str]) -> Reply:
    *others, last = await _addresses(url)
    async with httpx.AsyncClient(verify=trust(), trust_env=False) as client:

        async def reply_from(address: str, timeout: httpx.Timeout) -> Reply:
            # By the address that was checked, since a second look-up could give another.
            async with client.stream(
                "POST",
                url.copy_with(host=address),
                content=content,
                headers=headers | {"Host": url.netloc.decode()},
                extensions={"sni_hostname": url.raw_host.decode()},
                timeout=timeout,
            ) as answer:
                return Reply(answer.status_code, _seconds_in(answer.headers.get("Retry-After", "")))

        for address in others:
            with suppress(httpx.ConnectError, httpx.ConnectTimeout):
                return await reply_from(address, httpx.Timeout(None, connect=1.5))
        return await reply_from(last, httpx.Timeout(None))


def _seconds_in(retry_after: str) -> float:
    """The seconds to wait, from a Retry-After header, which holds seconds or a date."""
    if retry_after.isdecimal():
        return float(retry_after)
    return max((parse_http_date_safe(retry_after) or 0) - time.time(), 0)


def _parse(text: str) -> httpx.URL:
    try:
        url = httpx.URL(text)
        schemes = ("https", "http") if _is_exempt(url) else ("https",)
    except (httpx.InvalidURL, UnicodeError):
        raise Refused(translatable("it is not a URL")) from None
    if url.scheme not in schemes or not url.raw_host:
        raise Refused(translatable("it does not start with https:// and a host"))
    if url.port is not None and not 0 < url.port < 2**16:
        raise Refused(translatable("its port is out of range"))
    return url


async def _addresses(url: httpx.URL) -> list[str]:
    lookup = asyncio.get_running_loop().getaddrinfo
    try:
        found = await lookup(url.raw_host.decode(), None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise Unreachable(translatable("its host was not found")) from None
    addresses = [str(each[4][0]) for each in found]
    if not _is_exempt(url) and not all(_is_public(ip_address(each)) for each in addresses):
        raise Refused(translatable("its host is not on the public internet"))
    return addresses


def _is_exempt(url: httpx.URL) -> bool:
    return url.host in settings.OUTBOUND_HOSTS


def _is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        # These stand for IPv4 addresses, and a gateway would pass the call on.
        if inner := IPv4Address(address.packed[-4:]) if address in _NAT64 else address.sixtofour:
            return _is_public(inner)
        return address in _UNICAST and address.is_global
    return address.is_global and not address.is_multicast and address.packed[:3] != b"\xc0\0\0"
