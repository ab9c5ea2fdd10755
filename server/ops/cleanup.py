"""The cleanup, for the command and for the worker's daily job."""

import logging
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime, timedelta
from itertools import islice

from django.conf import settings
from django.utils import timezone

from core.jobs.chores import all_chores
from core.jobs.registry import Job
from games.models import Pulse

logger = logging.getLogger("parlour.cleanup")

BATCH = 200
USUAL_DAYS = {"game": 30, "commitment": 7, "guest": 60}
DAY = timedelta(days=1)
NEVER = datetime(2000, 1, 1, tzinfo=UTC)


def clean(
    ages: dict[str, timedelta],
    *,
    dry_run: bool = False,
    track: Callable[[range, str], Iterable[int]] = lambda starts, things: starts,
) -> Iterator[str]:
    """Does the chores, and gives a line of the report for each. A dry run only reads."""
    chores, counts = all_chores(**ages), {}
    for chore in sorted(chores, key=lambda chore: -chore.stage):
        # Counted first and then found again, so that the keys are never all in memory.
        count, keys = sum(1 for _ in chore.find()), iter(chore.find())
        if count and not dry_run:
            for _ in track(range(0, count, BATCH), chore.things):
                chore.finish(list(islice(keys, BATCH)))
        counts[chore] = count
    for chore in chores:
        yield f"{chore.things}: {counts[chore]} {'to be ' if dry_run else ''}{chore.verb}"


def _due(limit: int) -> list[str]:
    if not settings.DAILY_CLEANUP:
        return []
    return ["today"] if (Pulse.last(Pulse.CLEANUP) or NEVER) <= timezone.now() - DAY else []


def _clean_unless_taken(_: object) -> None:
    """Runs the day's cleanup, unless another worker has claimed it.

    What a crash leaves undone is found the next day.
    """
    now = timezone.now()
    Pulse.objects.get_or_create(pk=Pulse.CLEANUP, defaults={"at": NEVER})
    if Pulse.objects.filter(pk=Pulse.CLEANUP, at__lte=now - DAY).update(at=now):
        ages = {name: days * DAY for name, days in USUAL_DAYS.items()}
        logger.info("Cleaned up. %s.", "; ".join(clean(ages)))


job = Job("cleanup", _due, _clean_unless_taken, every=60)
