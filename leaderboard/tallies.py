"""Keeps the counts that ranks are summed from. Callers hold the kind's ledger."""

from collections import Counter
from collections.abc import Iterable

from leaderboard.models import MEASURES, Standing, Tally

Marks = Counter[tuple[str, str, int]]
"""Counts by period, measure and value."""


def marks(standings: Iterable[Standing]) -> Marks:
    return Counter(
        (standing.period, measure, value)
        for standing in standings
        for measure in MEASURES
        if standing.listed and standing.played and (value := getattr(standing, measure)) is not None
    )


def stored(kind: str, **where: object) -> Marks:
    rows = Tally.objects.filter(kind=kind, **where).values_list(
        "period", "measure", "value", "count"
    )
    return Counter({(period, measure, value): count for period, measure, value, count in rows})


def adjust(kind: str, before: Marks, after: Marks) -> None:
    changed = [key for key in {*before, *after} if before[key] != after[key]]
    if not changed:
        return
    periods, measures, values = map(set, zip(*changed, strict=True))
    now = stored(kind, period__in=periods, measure__in=measures, value__in=values)
    now.update(after)
    now.subtract(before)
    Tally.objects.bulk_create(
        [Tally(kind=kind, period=p, measure=m, value=v, count=now[p, m, v]) for p, m, v in changed],
        update_conflicts=True,
        unique_fields=["kind", "period", "measure", "value"],
        update_fields=["count"],
    )
