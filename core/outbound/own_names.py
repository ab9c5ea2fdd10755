"""The names by which this server presents itself to others.

They never come from a request's Host header, which anybody can set.
"""

from email.utils import parseaddr
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from django.conf import settings

WILDCARD_ADDRESSES = ("0.0.0.0", "::")
PRIVATE_SUFFIXES = (
    *(".arpa", ".example", ".home", ".internal", ".invalid"),
    *(".lan", ".local", ".localdomain", ".localhost", ".test"),
)
NO_CONTACT = "mailto:parlour@example.com"
"""The fallback contact. Its domain exists, but is reserved, so mail to it reaches nobody."""


def url() -> str:
    """`PUBLIC_URL`, or else the best guess from `ALLOWED_HOSTS` and `HOST`."""
    if settings.PUBLIC_URL:
        return str(settings.PUBLIC_URL)
    # A pattern names no host. The bare domain of `.tunnel.example` may well be somebody else's.
    exact = (name.strip("[]") for name in settings.NAMED_HOSTS if name[0] not in "*.")
    named = next((name for name in exact if not _is_local(name)), None)
    host = named or ("127.0.0.1" if settings.HOST in WILDCARD_ADDRESSES else settings.HOST)
    host = f"[{host}]" if ":" in host else host
    # Others can reach a server that listens on loopback only through a proxy.
    if named and (settings.NUM_PROXIES or _is_loopback(settings.HOST)):
        return f"https://{host}"
    return f"http://{host}" if settings.PORT == 80 else f"http://{host}:{settings.PORT}"


def mail_domain() -> str:
    """Our name in EHLO and Message-ID: a full domain, or else an address in brackets."""
    host = urlsplit(url()).hostname or ""
    if address := _as_address(host):
        return f"[IPv6:{address}]" if address.version == 6 else f"[{address}]"
    return host if "." in host else "[127.0.0.1]"


def contact() -> str:
    """How a push service can reach the operator. Apple's refuses a domain that is not public."""
    host, sender = urlsplit(url()).hostname or "", parseaddr(settings.DEFAULT_FROM_EMAIL)[1]
    if _is_public_domain(host):
        return f"https://{host}"
    return f"mailto:{sender}" if _is_public_domain(sender.rpartition("@")[2]) else NO_CONTACT


def _as_address(host: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(host.strip("[]"))
    except ValueError:
        return None


def _is_loopback(host: str) -> bool:
    address = _as_address(host)
    return address.is_loopback if address else host == "localhost"


def _is_local(host: str) -> bool:
    return host in WILDCARD_ADDRESSES or _is_loopback(host)


def _is_public_domain(host: str) -> bool:
    return "." in host and not _as_address(host) and not host.lower().endswith(PRIVATE_SUFFIXES)
