"""Keeps the counts that ranks are summed from. Callers hold the kind's ledger."""

from collections import Counter
from collections.abc import Iterable, Mapping

from django.db.models import Count, QuerySet

from leaderboard.models import MEASURES, Standing, Tally

Mark = tuple[str, str, int]
"""A period, a measure and a value."""
Marks = Counter[Mark]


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
    _save(kind, {key: now[key] for key in changed})


def miscounted(kind: str) -> list[Mark]:
    """The tallies that disagree with the standings.

    It needs no lock: a game that ends meanwhile only adds a few that turn out to be right.
    """
    counted = stored(kind)
    for measure in MEASURES:
        rows = _listed(kind).exclude(**{measure: None}).values_list("period", measure)
        for period, value, count in rows.annotate(Count("pk")):
            counted[period, measure, value] -= count
    return [key for key, difference in counted.items() if difference]


def recount(kind: str, keys: Iterable[Mark]) -> None:
    listed = _listed(kind)
    _save(kind, {(p, m, v): listed.filter(period=p, **{m: v}).count() for p, m, v in keys})


def _listed(kind: str) -> QuerySet[Standing]:
    return Standing.objects.filter(kind=kind, listed=True, played__gt=0)


def _save(kind: str, counts: Mapping[Mark, int]) -> None:
    Tally.objects.bulk_create(
        [
            Tally(kind=kind, period=p, measure=m, value=v, count=n)
            for (p, m, v), n in counts.items()
        ],
        update_conflicts=True,
        unique_fields=["kind", "period", "measure", "value"],
        update_fields=["count"],
    )
