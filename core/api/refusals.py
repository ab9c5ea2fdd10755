"""Refusals that DRF has no class for. Each wire format renders them its own way."""

from django.conf import settings
from django.db.models import Model, QuerySet
from rest_framework.exceptions import APIException

from core.i18n import gettext as _
from core.i18n import gettext_lazy, translatable

AT_THE_CAP = {
    "active games": translatable("You have {cap} active games, which is the limit."),
    "pending invites": translatable("You have {cap} pending invites, which is the limit."),
    "unused commitments": translatable("You have {cap} unused commitments, which is the limit."),
    "blocks": translatable("You have {cap} blocks, which is the limit."),
    "friends": translatable("You have {cap} friends, which is the limit."),
    "friend requests": translatable(
        "You have {cap} unanswered friend requests, which is the limit."
    ),
    "open reports": translatable("You have {cap} open reports, which is the limit."),
    "push subscriptions": translatable("You have {cap} push subscriptions, which is the limit."),
    "personal tokens": translatable("You have {cap} personal tokens, which is the limit."),
    "webhooks": translatable("You have {cap} webhooks, which is the limit."),
    "unfinished tournaments": translatable(
        "You have {cap} unfinished tournaments, which is the limit."
    ),
    "tournament entries": translatable("You have {cap} tournament entries, which is the limit."),
}
"""By the names in `settings.CAPS`."""


class Unauthorized(APIException):
    """Unlike DRF's AuthenticationFailed, this stays a 401 on a view that reads no token."""

    status_code = 401
    default_code = "invalid_token"
    default_detail = gettext_lazy(
        "The token is invalid, has expired or was revoked. Refresh it, or sign in."
    )

    def __init__(self, detail: str | None = None, code: str | None = None) -> None:
        super().__init__(detail, code)
        self.lapsed = detail is None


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
        raise LimitReached(_(AT_THE_CAP[things], cap=cap))
