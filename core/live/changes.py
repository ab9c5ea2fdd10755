"""Pushes that say only that something has changed, so that its page reads it again."""

import asyncio
import math
import random
from collections.abc import Sequence
from uuid import UUID

from django.db import connection, transaction
from django.db.models import Model
from django.utils import timezone
from msgspec import UNSET, UnsetType

from core.api.codec import dumps
from core.api.shapes import Shape
from core.live.feeds import Feed, Listener
from core.live.hub import hub
from core.live.wakeups import WakeUp, announce

MIN_GAP_SECONDS = 1.0
SPREAD_SECONDS_PER_WATCHER = 0.03
MAX_SPREAD_SECONDS = 15.0


class ChangedPush(Shape, tag="changed"):
    """What you watch has changed. It has one of `tournament_id` and `invite_id`."""

    tournament_id: UUID | UnsetType = UNSET
    invite_id: UUID | UnsetType = UNSET


def hint_of(key: UUID) -> WakeUp:
    return WakeUp("change", str(key), [])


@transaction.atomic(savepoint=False)
def announce_change(model: type[Model], keys: Sequence[UUID]) -> None:
    """Wakes the watchers of these rows in every process, once the transaction commits.

    It takes no row's lock, so it may be called whatever locks are held.
    """
    if connection.vendor == "sqlite":
        # SQLite has no notifications. Its listener asks which rows have a later time.
        model._default_manager.filter(pk__in=keys).update(updated_at=timezone.now())
    for key in keys:
        announce(hint_of(key))


class ChangeFeed(Feed):
    """One socket's pushes about one tournament or invite. It never reads the database.

    Each push makes a page send requests. So changes that come close together share one push, and a
    crowd's pushes are spread over time.
    """

    is_connection = False

    def __init__(self, listener: Listener, key: UUID, push: ChangedPush) -> None:
        super().__init__(listener, key)
        self.behind = False
        self._push = dumps(push)
        self._waiting = False
        self._last_sent = -math.inf

    def nudge(self, hint: WakeUp | None = None) -> None:
        if self._waiting:
            return
        self._waiting, loop = True, asyncio.get_running_loop()
        spread = min(hub.followers(self.topic) * SPREAD_SECONDS_PER_WATCHER, MAX_SPREAD_SECONDS)
        delay = random.uniform(0, spread)
        loop.call_at(
            max(loop.time() + delay, self._last_sent + max(spread, MIN_GAP_SECONDS)), self._wake
        )

    def _wake(self) -> None:
        self._waiting, self._last_sent = False, asyncio.get_running_loop().time()
        if not self.done:
            super().nudge(hint_of(UUID(self.topic)))

    def recall(self, hints: Sequence[WakeUp]) -> bytes:
        return self._push

    def read(self, hints: Sequence[WakeUp], *, everything: bool) -> bytes:
        return self._push
