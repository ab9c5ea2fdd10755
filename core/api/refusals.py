"""Refusals that DRF has no class for. Each wire format renders them its own way."""

from django.conf import settings
from django.db.models import Model, QuerySet
from rest_framework.exceptions import APIException


class Unauthorized(APIException):
    """Unlike DRF's AuthenticationFailed, this stays a 401 on a view that reads no token."""

    status_code = 401
    default_code = "invalid_token"
    default_detail = "The token is invalid, has expired or was revoked. Refresh it, or sign in."


class Conflict(APIException):
    status_code = 409


class TryLater(APIException):
    def __init__(self, detail: str, code: str | None = None, *, wait: float | None = None) -> None:
        super().__init__(detail, code)
        self.wait = wait


class LimitReached(TryLater):
    status_code = 429
    default_code = "limit_reached"


class Unavailable(TryLater):
    status_code = 503
    default_code = "unavailable"


def require_room(things: str, held: QuerySet[Model]) -> None:
    """Refuses one more of something that each user may only have so many of."""
    if settings.THROTTLE and held.count() >= (cap := settings.CAPS[things]):
        raise LimitReached(f"You have {cap} {things}, which is the limit.")
