"""Reads an address, a token and a tournament's link, as people type and paste them."""

import ipaddress
import re
from uuid import UUID

import httpx

TOKEN = re.compile(r"parlour_[\w.-]{60,}", re.ASCII)
ID = re.compile(r"[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}", re.IGNORECASE)


class CannotPlay(Exception):
    """Something that only the user can put right. The text is one line for them."""


def origin_of(typed: str) -> str:
    """The server's scheme, host and port, from the address of any of its pages."""
    typed = typed.strip()
    advice = f"{typed} is not a server's address, such as https://games.example.org."
    try:
        url = httpx.URL(typed if "://" in typed else f"//{typed}")
        url.host.encode("idna")  # The resolver does this too, and fails less gracefully.
    except (httpx.InvalidURL, UnicodeError):
        raise CannotPlay(advice) from None
    scheme = url.scheme or _usual_scheme(url)
    if scheme not in ("http", "https") or not url.host or not 0 < (url.port or 80) < 2**16:
        raise CannotPlay(advice)
    return str(httpx.URL(scheme=scheme, host=url.host, port=url.port))


def _usual_scheme(url: httpx.URL) -> str:
    # Never one and then the other: whoever could block https would then read the token.
    if url.port:
        return "https" if url.port == 443 else "http"
    try:
        ipaddress.ip_address(url.host)
    except ValueError:
        return "http" if url.host == "localhost" else "https"
    return "http"


def token_of(typed: str) -> str:
    token = typed.strip().strip("\"'").removeprefix("Bearer ")
    if not token:
        raise CannotPlay("Set PARLOUR_TOKEN to a token from the bot's account page.")
    if not re.fullmatch(r"[\w.-]+", token, re.ASCII):
        raise CannotPlay("PARLOUR_TOKEN is not a token. Copy the whole of it, and nothing else.")
    return token


def tournaments_in(typed: str) -> list[str]:
    """The ids in a link or a list. The link's own host is never called."""
    if not (found := ID.findall(typed.replace("%2F", "/"))):
        raise CannotPlay(f"{typed} is neither a tournament's link nor its id.")
    return [str(UUID(key)) for key in found]
