"""Every call that leaves the server is a row first, written in the transaction that caused it.

So nothing is sent for a change that rolled back, and a crash loses nothing. A crash just after a
call can repeat it.
"""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import F, Q, QuerySet, Window
from django.db.models.functions import RowNumber
from django.utils import timezone

from core.db.errors import DATABASE_TROUBLE
from core.db.prepared import Probe
from core.jobs.registry import Backlog, Job
from core.outbound.http_client import Unreachable, exiting
from core.outbound.models import Delivery

logger = logging.getLogger(__name__)

FIRST_RETRY = timedelta(seconds=5)
MAX_WAIT = timedelta(hours=6.5)
FAILURES_KEPT = timedelta(days=30)
MAX_CONCURRENT_CALLS = 64
"""The limit for one channel.

Only `guard.post` and mail can reach it: other calls keep one of their job's few database
connections.
"""
MAX_CONCURRENT_FAILING = MAX_CONCURRENT_CALLS // 2
SECONDS_PER_RECEIVER = 2


class Refused(Exception):
    """A permanent failure, which is not retried."""


@dataclass(frozen=True)
class Channel:
    """One kind of outgoing call, such as mail or push. Add its `job` to the registry."""

    name: str
    send: Callable[[Delivery], object]
    """Makes the call, outside any transaction. Raises Unreachable or Refused, saying why."""
    max_attempts: int
    """The wait after a failure starts at FIRST_RETRY, and doubles up to MAX_WAIT."""
    claim: timedelta
    """How long a worker has a call before another may try. It must outlast `send`."""
    failed: Callable[[Delivery], object] = lambda delivery: None
    """Called in the transaction that records each failure. After the last, `due_at` is None."""
    enabled: Callable[[], bool] = lambda: True
    own: bool = False
    """Whether users run the receivers, so that failures are shown to them and not the staff.

    A row then stays after a success too, without its payload's `body`, until the channel's app
    removes it.
    """

    @property
    def waiting(self) -> QuerySet[Delivery]:
        return Delivery.objects.filter(channel=self.name, due_at__isnull=False)

    @property
    def job(self) -> Job:
        paused = self.waiting.filter(pauses_receiver=True).values("receiver")
        late = self.waiting.exclude(receiver__in=paused)
        if self.own:
            # Calls that queue behind a user's slow or dead receiver do not count as the worker's
            # lag.
            late = late.exclude(receiver__in=late.filter(attempts__gt=0).values("receiver"))
        backlog, probes = Backlog(late, "due_at"), [Probe(self.waiting, "due_at")]
        return Job(
            self.name,
            self.due,
            self._send_to_receiver,
            None,
            0.5,
            backlog,
            MAX_CONCURRENT_CALLS,
            probes,
        )

    def put(
        self,
        key: object,
        *,
        after: timedelta = timedelta(),
        receiver: object = None,
        owner: UUID | None = None,
        **payload: object,
    ) -> None:
        """Queues a call, unless one with the same key is waiting."""
        row = Delivery(
            channel=self.name,
            key=str(key),
            receiver=str(receiver or key),
            owner=owner,
            own=self.own,
            payload=payload,
            due_at=timezone.now() + after,
        )
        Delivery.objects.bulk_create([row], ignore_conflicts=True)

    def about(self, key: object) -> QuerySet[Delivery]:
        return self.waiting.filter(key=str(key))

    def give_up(self, receiver: object, error: str) -> None:
        """Gives up on every call that waits for this receiver, except one that is being sent."""
        for delivery in self.waiting.filter(receiver=str(receiver), sending=False):
            self._record(delivery, None, error)

    def due(self, limit: int) -> list[str]:
        """The key of the oldest due call to each receiver that has none under way.

        Receivers that are failing come last, and never have more than their share of the calls.
        """
        now = timezone.now()
        if not self.enabled():
            return []
        failing = self.waiting.exclude(last_error="").values("receiver")
        place = Window(RowNumber(), partition_by="receiver", order_by=["due_at", "id"])
        oldest = self._ready(now).annotate(place=place).filter(place=1)
        keys = oldest.values_list("key", flat=True)
        healthy = list(keys.exclude(receiver__in=failing)[:limit])
        room = MAX_CONCURRENT_FAILING - self._in_flight(now).filter(receiver__in=failing).count()
        return [
            *healthy,
            *keys.filter(receiver__in=failing)[: max(min(room, limit - len(healthy)), 0)],
        ]

    def attempt(self, key: object) -> Delivery | None:
        """Claims and makes one call. Returns its row if it succeeded."""
        now = timezone.now()
        claimed = (
            self._ready(now)
            .filter(key=str(key))
            .update(sending=True, due_at=now + self.claim, attempts=F("attempts") + 1)
        )
        if not claimed or not (delivery := self.about(key).first()):
            return None
        try:
            self.send(delivery)
        except DATABASE_TROUBLE:
            raise
        except Refused as refusal:
            self._record_failure(delivery, str(refusal), final=True)
        except Unreachable as trouble:
            self._record_failure(delivery, str(trouble), final=False, pause=trouble.retry_after)
        except Exception:
            logger.exception("%s met a bug.", delivery)
            self._record_failure(delivery, "The server hit a bug, and has logged it.", final=False)
        else:
            if self.own:
                self._record(delivery, None, "")
            else:
                Delivery.objects.filter(pk=delivery.pk).delete()
            return delivery
        return None

    def _send_to_receiver(self, key: str | None) -> None:
        """Makes this call and the receiver's next ones, until one fails or the time is up."""
        until = time.monotonic() + SECONDS_PER_RECEIVER
        while (
            key
            and not exiting.is_set()
            and (sent := self.attempt(key))
            and time.monotonic() < until
        ):
            further = self._ready(timezone.now()).filter(receiver=sent.receiver)
            key = further.values_list("key", flat=True).first()

    def _in_flight(self, now: datetime) -> QuerySet[Delivery]:
        return self.waiting.filter(sending=True, due_at__gt=now)

    def _ready(self, now: datetime) -> QuerySet[Delivery]:
        holding = self.waiting.filter(Q(sending=True) | Q(pauses_receiver=True), due_at__gt=now)
        busy = holding.values("receiver")
        due = self.waiting.filter(due_at__lte=now).exclude(receiver__in=busy)
        return due.order_by("due_at", "id")

    def _record(self, delivery: Delivery, retry: datetime | None, error: str) -> bool:
        """Saves the outcome of an attempt, and returns whether the call was still waiting."""
        delivery.due_at, delivery.last_error = retry, error
        if self.own and not retry:
            delivery.payload.pop("body", None)
        row = self.waiting.filter(pk=delivery.pk)
        return bool(
            row.update(sending=False, due_at=retry, last_error=error, payload=delivery.payload)
        )

    @transaction.atomic
    def _record_failure(
        self, delivery: Delivery, error: str, *, final: bool, pause: float = 0
    ) -> None:
        now, given_up = timezone.now(), final or delivery.attempts >= self.max_attempts
        asked = timedelta(seconds=min(pause, MAX_WAIT.total_seconds()))
        wait = max(FIRST_RETRY * 2 ** (delivery.attempts - 1), asked)
        if not self._record(delivery, None if given_up else now + min(wait, MAX_WAIT), error):
            return
        self.waiting.filter(pk=delivery.pk).update(pauses_receiver=bool(asked))
        self.failed(delivery)
        if given_up and not self.own:
            logger.error("%s is given up. %s", delivery, error)
            old = Delivery.objects.filter(channel=self.name, created_at__lt=now - FAILURES_KEPT)
            old.filter(due_at=None).delete()
