"""Sign-in with Google, by OpenID Connect's authorization code."""

import logging
import secrets
import time
import unicodedata
from collections.abc import Iterator
from typing import Any

import jwt
from django.conf import settings
from django.db import IntegrityError, transaction

from accounts import names, reserved, services
from accounts.models import Identity, User
from core.api.refusals import Unauthorized, Unavailable
from core.i18n import gettext as _
from core.outbound import http_client
from core.outbound.jwks import KEEP_SECONDS, key_set

logger = logging.getLogger(__name__)

PROVIDER = "google"
_discovered: dict[str, tuple[float, http_client.Answer]] = {}


def client_id() -> str:
    """Google's client id, or an empty string if sign-in with Google is not set up."""
    return settings.GOOGLE_CLIENT_ID if settings.GOOGLE_CLIENT_SECRET else ""


def sign_in(*, code: str, language: str | None = None) -> User:
    if not client_id():
        advice = _("Set GOOGLE_CLIENT_ID and GOOGLE_CLIENT_SECRET to allow sign-in with Google.")
        raise Unavailable(advice, "not_configured")
    try:
        claims = _exchange(code, http_client.deadline())
    except http_client.Unreachable as trouble:
        logger.warning("Google cannot be used: %s", trouble)
        raise Unavailable(
            _("Google cannot be used just now: {trouble}.", trouble=trouble), wait=5
        ) from None
    except jwt.PyJWTError as error:
        raise Unauthorized(
            _("Google's ID token was refused: {error}.", error=error), "invalid_code"
        ) from None
    user = _user_for(claims, language)
    services.refuse_if_banned(user)
    return user


def _exchange(code: str, until: float) -> dict[str, Any]:
    provider = _discover(until)
    form = {
        "code": code,
        "client_id": settings.GOOGLE_CLIENT_ID,
        "client_secret": settings.GOOGLE_CLIENT_SECRET,
        "redirect_uri": settings.GOOGLE_REDIRECT_URI,
        "grant_type": "authorization_code",
    }
    answer = http_client.call("POST", provider.field("token_endpoint"), data=form, until=until)
    error, token = answer.field("error"), answer.field("id_token")
    if error in ("invalid_client", "unauthorized_client", "redirect_uri_mismatch"):
        advice = _(
            "Google refused this server: {error}. "
            "Check GOOGLE_CLIENT_ID, GOOGLE_CLIENT_SECRET and GOOGLE_REDIRECT_URI.",
            error=error,
        )
        raise Unavailable(advice, "not_configured")
    if answer.status in (400, 401):
        raise Unauthorized(
            _("Google refused the code. It works once, and briefly."), "invalid_code"
        )
    if answer.body is None or answer.status != 200:
        raise http_client.Unreachable(f"it answered {answer.status} with no token")
    if not isinstance(token, str):
        advice = _("Ask Google for a code with the scope `openid email profile`.")
        raise Unauthorized(advice, "invalid_code")
    issuer = provider.field("issuer")
    return key_set(provider.field("jwks_uri")).verify(
        token,
        audience=settings.GOOGLE_CLIENT_ID,
        # Google writes its issuer both with and without the scheme.
        issuers=[issuer, issuer.removeprefix("https://")],
        until=until,
    )


def _discover(until: float) -> http_client.Answer:
    url = settings.GOOGLE_DISCOVERY_URL
    if url not in _discovered or _discovered[url][0] < time.monotonic():
        answer = http_client.call("GET", url, until=until)
        needed = ("issuer", "token_endpoint", "jwks_uri")
        if not all(isinstance(answer.field(name), str) for name in needed):
            raise http_client.Unreachable("GOOGLE_DISCOVERY_URL gave no OpenID configuration")
        _discovered[url] = time.monotonic() + KEEP_SECONDS, answer
    return _discovered[url][1]


def _user_for(claims: dict[str, Any], language: str | None) -> User:
    """Finds or creates the user by the `sub` claim, never by email, which can change hands."""
    email = str(claims.get("email") or "")
    kept_email = email if claims.get("email_verified") is True and len(email) <= 254 else ""
    known = User.objects.filter(identities__provider=PROVIDER, identities__subject=claims["sub"])
    candidates = _usernames_for(str(claims.get("name") or ""), email)
    while (user := known.first()) is None:
        try:
            with transaction.atomic():
                user = User.objects.create_user(
                    next(candidates), email=kept_email, language=language
                )
                Identity.objects.create(provider=PROVIDER, subject=claims["sub"], user=user)
        except IntegrityError:
            continue  # The name is taken, or another request has just made this very user.
    return user


def _usernames_for(name: str, email: str) -> Iterator[str]:
    # Some people's name at Google is their address, or its first part. A username is public.
    if "@" in name or name.strip().casefold() == email.partition("@")[0].casefold():
        name = ""
    kept = filter(names.is_name_character, unicodedata.normalize("NFKC", name))
    stem = " ".join("".join(kept).split())[:32].strip(". ")
    stem = "player" if names.is_blank(stem) or reserved.is_reserved(stem) else stem
    yield stem
    yield from (f"{stem}{number}" for number in range(2, 10))
    while True:
        yield f"{stem}{secrets.randbelow(10**8)}"
