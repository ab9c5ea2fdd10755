"""Limits work by what it costs, where counting requests would not."""

import time

from django.conf import settings


class Budget:
    """Each spender earns `share` a second, and saves up to `burst`. The unit is often CPU time."""

    def __init__(self, *, share: float, burst: float) -> None:
        self._share, self._window = share, burst / share
        self._paid_off: dict[object, float] = {}
        """When each will have a full budget again. The longest idle comes first."""

    def spend(self, spender: object, cost: float) -> None:
        now, paid_off = time.monotonic(), self._paid_off
        since = max(paid_off.pop(spender, now), now)
        while paid_off and paid_off[idlest := next(iter(paid_off))] < now:
            del paid_off[idlest]
        paid_off[spender] = since + cost / self._share

    def used(self, spender: object) -> float:
        """What they have spent and not yet earned back."""
        return max(self._paid_off.get(spender, 0) - time.monotonic(), 0) * self._share

    def wait(self, spender: object) -> float:
        """The seconds until they may spend again."""
        owed = self._paid_off.get(spender, 0) - time.monotonic()
        return max(owed - self._window, 0) if settings.THROTTLE else 0
