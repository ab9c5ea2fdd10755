"""Rate limits, as one counter for each caller and window."""

import logging
import math
import time
from contextlib import suppress
from functools import cache

from django.conf import settings
from django.core.cache import BaseCache, caches
from redis import RedisError
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from core.api.refusals import LimitReached
from core.api.requests import client_address
from core.i18n import gettext as _
from core.i18n import ngettext, translatable

logger = logging.getLogger(__name__)

REST_SECONDS = 5
COUNTED = "parlour.counted"
"""Set in the META of a request, to the counter of its view's own `rate`."""
TOO_MANY = {
    "sign_up": translatable(
        "There have been too many new accounts from your network's address, "
        "{address}, which you may share with others."
    ),
    "sign_in": translatable(
        "There have been too many failed sign-ins from your network's address, "
        "{address}, which you may share with others."
    ),
    "reset": translatable(
        "There have been too many requests for a new password from your network's address, "
        "{address}, which you may share with others."
    ),
}
"""For the limits that count something other than every request."""
TOO_MANY_REQUESTS = translatable(
    "There have been too many requests from your network's address, "
    "{address}, which you may share with others."
)


class Counters:
    """In the shared cache; or while that is down, in this process, so that play goes on."""

    def __init__(self) -> None:
        # Django's `cache` would make a new client for each request, as each has its own context.
        self._shared = caches.create_connection("default")
        self._local = caches.create_connection("local")
        self._down_until = 0.0

    def count(self, key: str, seconds: int) -> int:
        if time.monotonic() >= self._down_until:
            try:
                return _count(self._shared, key, seconds)
            except RedisError as error:
                logger.error("Redis cannot be used, so rate limits are not shared: %s", error)
                self._down_until = time.monotonic() + REST_SECONDS
        return _count(self._local, key, seconds)

    def uncount(self, key: str) -> None:
        store = self._shared if time.monotonic() >= self._down_until else self._local
        with suppress(RedisError, ValueError):  # Redis has just gone, or the window has.
            store.decr(key)


_counters = cache(Counters)


class RateLimit(BaseThrottle):
    """Counts by user, or by address before sign-in. A view's `rate` names a second, tighter limit.

    DRF's own throttles store every request's time, so they get slower as the limit gets higher.
    """

    def allow_request(self, request: Request, view: object) -> bool:
        user = request.user
        caller = user.pk if user.is_authenticated else client_address(request)
        spend("user" if user.is_authenticated else "anonymous", caller)
        if name := getattr(view, "rate", None):
            request.META[COUNTED] = spend(name, caller)
        return True


def spend(name: str, caller: object) -> str | None:
    """Counts one request by a user's id or an address, or refuses it. Gives the counter's key."""
    if not settings.THROTTLE:
        return None
    allowed, seconds = settings.RATES[name]
    window, elapsed = divmod(time.time(), seconds)
    key = f"rate/{name}/{caller}/{window:.0f}"
    if _counters().count(key, seconds) > allowed:
        if name in TOO_MANY:
            _counters().uncount(key)  # Or refusals would fill the room that `refund` makes.
        raise too_many(name, caller, wait=seconds - elapsed)
    return key


def refund(request: Request) -> None:
    """Takes the request off its view's own `rate`. Counting first keeps a race within the limit."""
    if key := request.META.pop(COUNTED, None):
        _counters().uncount(key)


def too_many(name: str, caller: object, wait: float) -> LimitReached:
    """The refusal of a user, or of an address, that is over the limit of this name."""
    if isinstance(caller, str):
        cause = _(TOO_MANY.get(name, TOO_MANY_REQUESTS), address=caller)
    else:
        cause = _("You are sending requests too fast.")
    if wait <= 90:
        count = math.ceil(wait)
        advice = ngettext("Try again in {count} second.", "Try again in {count} seconds.", count)
    else:
        count = math.ceil(wait / 60)
        advice = ngettext("Try again in {count} minute.", "Try again in {count} minutes.", count)
    return LimitReached(f"{cause} {advice}", "rate_limited", wait=wait)


def _count(store: BaseCache, key: str, seconds: int) -> int:
    try:
        return store.incr(key)
    except ValueError:
        return 1 if store.add(key, 1, seconds + 1) else store.incr(key)
