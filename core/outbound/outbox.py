"""Every call that leaves the server is a row first, written in the transaction that caused it.

So nothing is sent for a change that rolled back, and a crash loses nothing. A crash just after a
call can repeat it.
"""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from core.jobs.registry import Backlog, Job
from core.jobs.repeating import DATABASE_TROUBLE
from core.outbound.models import Delivery
from core.outbound.outside import Unreachable

logger = logging.getLogger(__name__)

FIRST_RETRY = timedelta(seconds=5)
FAILURES_KEPT = timedelta(days=30)
CALLS_AT_ONCE = 8


class Refused(Exception):
    """Trying again would not help."""


@dataclass(frozen=True)
class Channel:
    """One way out. Its `job` belongs in the registry."""

    name: str
    send: Callable[[Delivery], object]
    """Runs outside any transaction. Raises Unreachable or Refused, with words for the staff."""
    most_attempts: int
    """The wait after a failure starts at five seconds, and doubles."""
    claim: timedelta
    """Longer than `send` can take. After it, another worker may try."""
    failed: Callable[[Delivery], object] = lambda delivery: None
    """Hears of each failure, in its transaction. After the last, `due_at` is None."""
    enabled: Callable[[], bool] = lambda: True

    @property
    def waiting(self) -> QuerySet[Delivery]:
        return Delivery.objects.filter(channel=self.name, due_at__isnull=False)

    @property
    def job(self) -> Job:
        backlog = Backlog(self.waiting, "due_at")
        return Job(self.name, self.due, self.attempt, None, 0.5, backlog, CALLS_AT_ONCE)

    def put(
        self,
        key: object,
        *,
        after: timedelta = timedelta(),
        receiver: object = None,
        owner: UUID | None = None,
        **payload: object,
    ) -> None:
        """Does nothing while a call with the same key is waiting."""
        row = Delivery(
            channel=self.name,
            key=str(key),
            receiver=str(receiver or key),
            owner=owner,
            payload=payload,
            due_at=timezone.now() + after,
        )
        Delivery.objects.bulk_create([row], ignore_conflicts=True)

    def about(self, key: object) -> QuerySet[Delivery]:
        return self.waiting.filter(key=str(key))

    def due(self, limit: int) -> list[str]:
        """The key of the oldest due call to each receiver that has none under way."""
        if not self.enabled():
            return []
        now = timezone.now()
        busy = self.waiting.filter(sending=True, due_at__gt=now).values("receiver")
        due = self.waiting.filter(due_at__lte=now).exclude(receiver__in=busy)
        oldest: dict[str, str] = {}
        for receiver, key in due.order_by("due_at", "pk").values_list("receiver", "key")[:limit]:
            oldest.setdefault(receiver, key)
        return list(oldest.values())

    def attempt(self, key: object) -> None:
        now = timezone.now()
        claimed = (
            self.about(key)
            .filter(due_at__lte=now)
            .update(sending=True, due_at=now + self.claim, attempts=F("attempts") + 1)
        )
        if not claimed or not (delivery := self.about(key).first()):
            return
        try:
            self.send(delivery)
        except DATABASE_TROUBLE:
            raise
        except (Unreachable, Refused) as trouble:
            self._record_failure(delivery, str(trouble), final=isinstance(trouble, Refused))
        except Exception:
            logger.exception("%s met a bug.", delivery)
            self._record_failure(delivery, "The server hit a bug, and has logged it.", final=False)
        else:
            Delivery.objects.filter(pk=delivery.pk).delete()

    @transaction.atomic
    def _record_failure(self, delivery: Delivery, error: str, *, final: bool) -> None:
        now, given_up = timezone.now(), final or delivery.attempts >= self.most_attempts
        retry: datetime | None = (
            None if given_up else now + FIRST_RETRY * 2 ** (delivery.attempts - 1)
        )
        delivery.due_at, delivery.last_error = retry, error
        row = self.waiting.filter(pk=delivery.pk)
        if not row.update(sending=False, due_at=retry, last_error=error):
            return
        self.failed(delivery)
        if given_up:
            logger.error("%s is given up. %s", delivery, error)
            old = Delivery.objects.filter(channel=self.name, created_at__lt=now - FAILURES_KEPT)
            old.filter(due_at=None).delete()
