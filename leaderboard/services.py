"""Reading the boards."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet, Sum
from django.utils import timezone

from accounts.models import User
from leaderboard import periods
from leaderboard.models import Result, Standing, Tally
from leaderboard.ratings import NEWCOMER

HISTORY_LENGTH = 100


class Row(NamedTuple):
    rank: int
    user: User
    value: int


@dataclass(frozen=True)
class Board:
    kind: str
    by: str = "rating"
    period: str = periods.ALL_TIME

    @property
    def standings(self) -> QuerySet[Standing]:
        """Best first; among equals, whoever has been on the board longest."""
        rows = Standing.objects.filter(kind=self.kind, period=self._key, listed=True)
        rows = rows.filter(**{f"{self.by}__isnull": False})
        return rows.select_related("user").order_by(f"-{self.by}", "id")

    def ranked(self, page: Sequence[Standing]) -> list[Row]:
        """Ranks a run of neighbouring standings. Ties share a rank, also across pages."""
        values = [getattr(standing, self.by) for standing in page]
        if not values:
            return []
        top, tied = values[0], values.count(values[0])
        ranks = {top: 1 + self._count(top, "gt")}
        above = self._count(top, "gte") if tied < len(values) else 0
        for position, value in enumerate(values[tied:], start=above + 1):
            ranks.setdefault(value, position)
        return [Row(ranks[v], standing.user, v) for standing, v in zip(page, values, strict=True)]

    def row_of(self, user: User) -> Row | None:
        return next(iter(self.ranked(list(self.standings.filter(user=user).order_by()))), None)

    def _count(self, value: int, comparison: str) -> int:
        tallies = Tally.objects.filter(kind=self.kind, period=self._key, measure=self.by)
        beyond = tallies.filter(**{f"value__{comparison}": value})
        return int(beyond.aggregate(players=Sum("count", default=0))["players"])

    @property
    def _key(self) -> str:
        return periods.keys_at(timezone.now())[self.period]


def ratings_of(users: Sequence[UUID], kind: str) -> dict[UUID, int]:
    rows = Standing.objects.filter(user__in=users, kind=kind, period=periods.ALL_TIME)
    return dict.fromkeys(users, NEWCOMER.rating) | {row.user_id: row.skill.rating for row in rows}


def overall_standings(user: User) -> dict[str, Standing]:
    return {row.kind: row for row in user.standings.filter(period=periods.ALL_TIME)}


def latest_results(user: User, kind: str) -> list[Result]:
    """Oldest first."""
    return list(user.results.filter(kind=kind).order_by("-id")[:HISTORY_LENGTH])[::-1]
