"""The OpenID Connect providers that are set up, and how one is asked who somebody is.

Authlib writes the token request and checks the ID token. Its HTTP clients are not used, because
they have no overall deadline.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

from authlib.oauth2 import ClientAuth
from authlib.oauth2.rfc6749.parameters import prepare_token_request
from authlib.oidc.core import CodeIDToken
from django.conf import settings
from joserfc.errors import InvalidClaimError, JoseError

from core.api.refusals import Unauthorized, Unavailable
from core.i18n import gettext as _
from core.i18n import translatable
from core.outbound import http_client, jwks
from core.outbound.http_client import Answer, Unreachable

logger = logging.getLogger(__name__)

OIDC, GOOGLE = "oidc", "google"
GOOGLE_ISSUER = "https://accounts.google.com"
SCOPE = "openid email profile"
MAX_SUBJECT_LENGTH = 255
NOT_SET_UP = {
    OIDC: translatable("Set OIDC_ISSUER and OIDC_CLIENT_ID to allow sign-in with a provider."),
    GOOGLE: translatable(
        "Set GOOGLE_CLIENT_ID and GOOGLE_CLIENT_SECRET to allow sign-in with Google."
    ),
}
CLIENT_SETTINGS = {
    OIDC: "OIDC_CLIENT_ID, OIDC_CLIENT_SECRET",
    GOOGLE: "GOOGLE_CLIENT_ID, GOOGLE_CLIENT_SECRET, GOOGLE_REDIRECT_URI",
}


@dataclass(frozen=True, kw_only=True)
class Provider:
    id: str
    name: str
    key: str
    """What its identities are stored under: `google`, or the issuer."""
    discovery_url: str
    client_id: str
    client_secret: str = field(repr=False)
    redirect_uri: str = ""
    """For a client that names none."""
    vouches: bool = False
    """Its users are members, and need no join link."""


def configured() -> dict[str, Provider]:
    """By id, with the club's own first. This reads only the settings, and calls nobody."""
    found = {}
    if settings.OIDC_ISSUER and settings.OIDC_CLIENT_ID:
        issuer = settings.OIDC_ISSUER.rstrip("/")
        found[OIDC] = Provider(
            id=OIDC,
            name=settings.OIDC_NAME or issuer.split("/")[2],
            key=issuer,
            discovery_url=f"{issuer}/.well-known/openid-configuration",
            client_id=settings.OIDC_CLIENT_ID,
            client_secret=settings.OIDC_CLIENT_SECRET,
            # Anybody can get an account at Google.
            vouches=settings.OIDC_MEMBERS == "all" and issuer != GOOGLE_ISSUER,
        )
    if settings.GOOGLE_CLIENT_ID and settings.GOOGLE_CLIENT_SECRET:
        found[GOOGLE] = Provider(
            id=GOOGLE,
            name="Google",
            key=GOOGLE,
            discovery_url=settings.GOOGLE_DISCOVERY_URL,
            client_id=settings.GOOGLE_CLIENT_ID,
            client_secret=settings.GOOGLE_CLIENT_SECRET,
            redirect_uri=settings.GOOGLE_REDIRECT_URI,
        )
    return found


def require(provider_id: str) -> Provider:
    if provider := configured().get(provider_id):
        return provider
    raise Unavailable(_(NOT_SET_UP[provider_id]), "not_configured")


@dataclass(frozen=True)
class Person:
    """Somebody who has just proved who they are at a provider."""

    provider: Provider
    claims: dict[str, Any]
    userinfo_url: Any
    access_token: Any = field(repr=False)
    until: float

    @property
    def subject(self) -> str:
        return str(self.claims["sub"])

    def profile(self) -> dict[str, Any]:
        """Their claims, with their names and email. Many providers give those only when asked."""
        claims = self.claims
        complete = claims.get("email") and (claims.get("preferred_username") or claims.get("name"))
        if complete or not (_is_url(self.userinfo_url) and _is_token(self.access_token)):
            return claims
        headers = {"Authorization": f"Bearer {self.access_token}"}
        with _reaching(self.provider):
            answer = http_client.call("GET", self.userinfo_url, headers=headers, until=self.until)
        return claims | answer.body if answer.field("sub") == self.subject else claims


def authorization_endpoint(provider: Provider) -> str:
    """Where to send a browser. The provider is asked each time, which shows that it is up."""
    with _reaching(provider):
        return str(discover(provider, http_client.deadline())["authorization_endpoint"])


def identify(
    provider: Provider,
    *,
    code: str,
    redirect_uri: str = "",
    code_verifier: str = "",
    nonce: str = "",
) -> Person:
    """Trades an authorization code for the person to whom the provider gave it."""
    until = http_client.deadline()
    body = prepare_token_request(
        "authorization_code",
        redirect_uri=redirect_uri or provider.redirect_uri,
        code=code,
        code_verifier=code_verifier,
    )
    with _reaching(provider):
        metadata = discover(provider, until)
        tokens = _fetch_tokens(provider, metadata, body, until)
        claims = _checked_claims(provider, metadata, tokens, nonce, until)
    userinfo_url = metadata.get("userinfo_endpoint")
    return Person(provider, claims, userinfo_url, tokens.field("access_token"), until)


def discover(provider: Provider, until: float) -> dict[str, Any]:
    """The provider's description of itself. Raises Unreachable."""
    answer = http_client.call("GET", provider.discovery_url, until=until)
    needed = ("issuer", "authorization_endpoint", "token_endpoint", "jwks_uri")
    if not all(_is_url(answer.field(name)) for name in needed):
        raise Unreachable(f"{provider.discovery_url} gave no OpenID configuration")
    if provider.id == OIDC and answer.field("issuer").rstrip("/") != provider.key:
        raise Unreachable(f"its issuer is {answer.field('issuer')}, which is not OIDC_ISSUER")
    return dict(answer.body)


@contextmanager
def _reaching(provider: Provider) -> Iterator[None]:
    try:
        yield
    except Unreachable as trouble:
        logger.warning("%s cannot be used: %s", provider.name, trouble)
        detail = _(
            "{provider} cannot be used just now: {trouble}.",
            provider=provider.name,
            trouble=trouble,
        )
        raise Unavailable(detail, wait=5) from None


def _fetch_tokens(provider: Provider, metadata: dict[str, Any], body: str, until: float) -> Answer:
    headers = {"Accept": "application/json", "Content-Type": "application/x-www-form-urlencoded"}
    client = _client_auth(provider, metadata)
    url, headers, body = client.prepare("POST", metadata["token_endpoint"], headers, body)
    answer = http_client.call("POST", url, content=body, headers=headers, until=until)
    error = answer.field("error")
    if error in ("invalid_client", "unauthorized_client", "redirect_uri_mismatch"):
        advice = _(
            "{provider} refused this server: {error}. Check these settings: {names}.",
            provider=provider.name,
            error=error,
            names=CLIENT_SETTINGS[provider.id],
        )
        raise Unavailable(advice, "not_configured")
    if answer.status in (400, 401, 403):
        advice = _(
            "{provider} refused the code. It works once, and briefly. Start again.",
            provider=provider.name,
        )
        raise Unauthorized(advice, "invalid_code")
    if answer.body is None or answer.status != 200:
        raise Unreachable(f"it answered {answer.status} with no token")
    if not isinstance(answer.field("id_token"), str):
        advice = _(
            "Ask {provider} for a code with the scope `{scope}`.",
            provider=provider.name,
            scope=SCOPE,
        )
        raise Unauthorized(advice, "invalid_code")
    return answer


def _client_auth(provider: Provider, metadata: dict[str, Any]) -> ClientAuth:
    """Sends the secret by HTTP Basic, which is the standard's default, where that is offered."""
    client_id, secret = provider.client_id, provider.client_secret
    offered = metadata.get("token_endpoint_auth_methods_supported")
    if not secret:
        return ClientAuth(client_id, None, "none")
    # Google's guide puts the secret in the body.
    if provider.id == GOOGLE or (
        isinstance(offered, list) and "client_secret_basic" not in offered
    ):
        return ClientAuth(client_id, secret, "client_secret_post")
    # RFC 6749, 2.3.1 asks for this encoding, and Authlib leaves it out.
    return ClientAuth(quote(client_id, safe=""), quote(secret, safe=""), "client_secret_basic")


def _checked_claims(
    provider: Provider, metadata: dict[str, Any], tokens: Answer, nonce: str, until: float
) -> dict[str, Any]:
    issuers = [metadata["issuer"]]
    expected = {"nonce": nonce, "access_token": tokens.field("access_token")}
    if provider.id == GOOGLE:
        # Google writes its issuer both with and without the scheme.
        issuers.append(metadata["issuer"].removeprefix("https://"))
    else:
        # This checks `azp`, where Google may name a phone app that shares the server's audience.
        expected["client_id"] = provider.client_id
    options: Any = {"iss": {"values": issuers}, "aud": {"value": provider.client_id}}
    try:
        token = jwks.keys_at(metadata["jwks_uri"]).decode(tokens.field("id_token"), until=until)
        claims = CodeIDToken(token.claims, token.header, options, expected)
        claims.validate(leeway=jwks.CLOCK_SKEW_SECONDS)
        if not (0 < len(claims["sub"]) <= MAX_SUBJECT_LENGTH and claims["sub"].isprintable()):
            raise InvalidClaimError("sub")
    except JoseError as error:
        if getattr(error, "claim", None) == "nonce":
            detail = _(
                "The answer from {provider} belongs to another sign-in: its nonce is wrong. "
                "Start again.",
                provider=provider.name,
            )
        else:
            detail = _(
                "The ID token from {provider} was refused: {error}.",
                provider=provider.name,
                error=jwks.reason(error),
            )
        raise Unauthorized(detail, "invalid_code") from None
    return dict(claims)


def _is_url(value: object) -> bool:
    return isinstance(value, str) and value.startswith(("https://", "http://"))


def _is_token(value: object) -> bool:
    """Whether it can be sent in a header."""
    return isinstance(value, str) and value.isascii() and value.isprintable()
