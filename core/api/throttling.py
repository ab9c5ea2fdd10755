"""Rate limits, as one counter for each caller and window."""

import logging
import time
from functools import cache

from django.conf import settings
from django.core.cache import BaseCache, caches
from redis import RedisError
from rest_framework.exceptions import Throttled
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from core.api.requests import client_address

logger = logging.getLogger(__name__)

REST_SECONDS = 5
CROWDED_OUT = "parlour.crowded_out"
"""Set in the scope of a request whose user has too many waiting already."""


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


_counters = cache(Counters)


class RateLimit(BaseThrottle):
    """Counts by user, or by address before sign-in. A view's `rate` names a tighter limit.

    DRF's own throttles store every request's time, so they get slower as the limit gets higher.
    """

    _wait = 0.0

    def allow_request(self, request: Request, view: object) -> bool:
        user = request.user
        caller = user.pk if user.is_authenticated else client_address(request)
        name = getattr(view, "rate", None) or ("user" if user.is_authenticated else "anonymous")
        crowded_out = CROWDED_OUT in request.META.get("asgi.scope", ())
        self._wait = _wait_for(name, caller) or float(crowded_out)
        return not self._wait

    def wait(self) -> float:
        return self._wait


def spend(name: str, caller: object) -> None:
    """Counts a request that does not pass through a view."""
    if wait := _wait_for(name, caller):
        raise Throttled(wait)


def _wait_for(name: str, caller: object) -> float:
    """Counts one request. Past the limit, gives the seconds until the next window."""
    if not settings.THROTTLE:
        return 0
    allowed, seconds = settings.RATES[name]
    window, elapsed = divmod(time.time(), seconds)
    within = _counters().count(f"rate/{name}/{caller}/{window:.0f}", seconds) <= allowed
    return 0 if within else seconds - elapsed


def _count(store: BaseCache, key: str, seconds: int) -> int:
    try:
        return store.incr(key)
    except ValueError:
        return 1 if store.add(key, 1, seconds + 1) else store.incr(key)
