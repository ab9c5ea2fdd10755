"""Calls to the lobby, and checks of its tokens."""

import logging
from typing import Any, NamedTuple

from django.conf import settings
from joserfc.errors import JoseError
from joserfc.jwt import JWTClaimsRegistry
from rest_framework.exceptions import PermissionDenied

from compat.gaas.models import Binding
from core.api.refusals import Unauthorized, Unavailable
from core.outbound import http_client, jwks

logger = logging.getLogger(__name__)

SETTINGS = ("GAAS_API_URL", "GAAS_ISSUER", "GAAS_AUDIENCE", "GAAS_ORIGIN")


class LobbyCaller(NamedTuple):
    player_id: str
    jwt: str


def missing_settings() -> list[str]:
    return [name for name in SETTINGS if not getattr(settings, name)]


def call(method: str, path: str, token: str, *, until: float, **options: Any) -> http_client.Answer:
    url = settings.GAAS_API_URL.removesuffix("/") + path
    headers = {"Authorization": f"Bearer {token}"}
    return http_client.call(method, url, until=until, headers=headers, **options)


def identify(token: str | None) -> LobbyCaller:
    if not token:
        raise Unauthorized("Send the lobby's JWT as a Bearer token.", "not_authenticated")
    until = http_client.deadline()
    keys = jwks.keys_at(f"{settings.GAAS_ISSUER.removesuffix('/')}/.well-known/jwks.json")
    expected = JWTClaimsRegistry(
        leeway=jwks.CLOCK_SKEW_SECONDS,
        iss={"essential": True, "value": settings.GAAS_ISSUER},
        aud={"essential": True, "value": settings.GAAS_AUDIENCE},
        sub={"essential": True},
        exp={"essential": True},
    )
    try:
        claims = keys.decode(token, until=until).claims
        expected.validate(claims)
        binding = Binding.objects.filter(pk=claims["sub"]).first()
        return LobbyCaller((binding or _bind(claims["sub"], token, until)).player_id, token)
    except JoseError as error:
        raise Unauthorized(f"The lobby's token was refused: {jwks.reason(error)}.") from None
    except http_client.Unreachable as trouble:
        logger.warning("The lobby cannot be used: %s", trouble)
        raise Unavailable(f"The lobby cannot be used just now: {trouble}.", wait=5) from None


def _bind(subject: str, token: str, until: float) -> Binding:
    answer = call("GET", "/users/me", token, until=until)
    if answer.status == 401:
        raise Unauthorized("The lobby refused its own token.")
    if answer.field("errorCode") == "U001":
        raise PermissionDenied("The lobby has no player for this token.")
    if answer.status != 200 or not answer.field("id"):
        raise http_client.Unreachable(f"it answered {answer.status} with no player id")
    defaults = {"player_id": str(answer.field("id"))}
    return Binding.objects.get_or_create(subject=subject, defaults=defaults)[0]
