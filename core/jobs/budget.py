"""Limits work by what it costs, where counting requests would not."""

import time

from django.conf import settings


class Budget:
    """A token bucket for each spender, which gains `share` a second and holds `burst`.

    The unit is often CPU time.
    """

    def __init__(self, *, share: float, burst: float) -> None:
        self._share, self._window = share, burst / share
        self._full_at: dict[object, float] = {}
        """When each will have a full budget again. The longest idle comes first."""

    def spend(self, spender: object, cost: float) -> None:
        now, full_at = time.monotonic(), self._full_at
        since = max(full_at.pop(spender, now), now)
        while full_at and full_at[idlest := next(iter(full_at))] < now:
            del full_at[idlest]
        full_at[spender] = since + cost / self._share

    def used(self, spender: object) -> float:
        """What they have spent and not yet earned back."""
        return max(self._full_at.get(spender, 0) - time.monotonic(), 0) * self._share

    def wait(self, spender: object) -> float:
        """The seconds until they may spend again."""
        owed = self._full_at.get(spender, 0) - time.monotonic()
        return max(owed - self._window, 0) if settings.THROTTLE else 0
