"""Works out who a client is when reverse proxies stand between it and the server."""

from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from django.conf import settings

from server.play.asgi import Scope

SECURE = {"http": "https", "ws": "wss"}


def resolve_client(scope: Scope) -> None:
    """Puts the client's own address and scheme in the scope, in place of the proxy's.

    With NUM_PROXIES unset, a peer on loopback is taken for one proxy, and any other for none.
    """
    peer = _parse(scope["client"][0]) if scope.get("client") else None
    proxies = settings.NUM_PROXIES
    if proxies is None:
        proxies = 1 if peer is None or peer.is_loopback else 0
    address = peer
    if proxies:
        # Each proxy appends its own peer. Whatever comes before those is the client's own claim.
        if forwarded := _values(scope, b"x-forwarded-for")[-proxies:]:
            address = _parse(forwarded[0]) or peer
        if _values(scope, b"x-forwarded-proto")[-proxies:][:1] == ["https"]:
            scope["scheme"] = SECURE.get(scope["scheme"], scope["scheme"])
    if isinstance(address, IPv6Address) and not address.is_loopback:
        # One home or school has a whole /64, so limits would mean nothing for a single address.
        address = IPv6Address(int(address) >> 64 << 64)
    scope["client"] = address and (str(address), 0)


def _values(scope: Scope, header: bytes) -> list[str]:
    lines = [value.decode("latin-1") for name, value in scope["headers"] if name == header]
    return [value.strip().lower() for line in lines for value in line.split(",")]


def _parse(text: str) -> IPv4Address | IPv6Address | None:
    """Some proxies add the client's port, as in `192.0.2.1:4711` or `[2001:db8::1]:4711`."""
    try:
        has_port = text.startswith("[") or text.count(":") == 1
        host = (urlsplit(f"//{text}").hostname or "") if has_port else text
        address = ip_address(host.partition("%")[0])
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address
