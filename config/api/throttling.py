"""Rate limits, as one counter for each caller and window."""

import time
from functools import cache

from django.conf import settings
from django.core.cache import BaseCache, caches
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from accounts.http import client_address


@cache
def _counters() -> BaseCache:
    # Django's `cache` would make a new client for each request, since each has its own context.
    return caches.create_connection("default")


class RateLimit(BaseThrottle):
    """Counts by user, or by address before sign-in. A view's `rate` names a tighter limit.

    DRF's own throttles store every request's time, so they get slower as the limit gets higher.
    """

    _wait = 0.0

    def allow_request(self, request: Request, view: object) -> bool:
        if not settings.THROTTLE:
            return True
        user = request.user
        caller = user.pk if user.is_authenticated else client_address(request)
        name = getattr(view, "rate", None) or ("user" if user.is_authenticated else "anonymous")
        allowed, seconds = settings.RATES[name]
        window, elapsed = divmod(time.time(), seconds)
        self._wait = seconds - elapsed
        return _count(f"rate/{name}/{caller}/{window:.0f}", seconds) <= allowed

    def wait(self) -> float:
        return self._wait


def _count(key: str, seconds: int) -> int:
    try:
        return _counters().incr(key)
    except ValueError:
        return 1 if _counters().add(key, 1, seconds + 1) else _counters().incr(key)
