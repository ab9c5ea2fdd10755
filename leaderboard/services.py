"""Reading the boards."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet, Sum
from django.utils import timezone

from accounts import friends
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
    period_key: str = periods.ALL_TIME
    players: frozenset[UUID] | None = None
    """If given, the board has only these users, ranked among themselves."""

    @classmethod
    def current(cls, kind: str, by: str = "rating", period: str = periods.ALL_TIME) -> "Board":
        return cls(kind, by, periods.keys_at(timezone.now())[period])

    def among_friends_of(self, user: User) -> "Board":
        others = friends.friends_of(user).values_list("other", flat=True)
        return replace(self, players=frozenset([user.pk, *others]))

    @property
    def listed(self) -> QuerySet[Standing]:
        rows = Standing.objects.filter(kind=self.kind, period=self.period_key, listed=True)
        if self.players is None:
            return rows
        # By key alone, or SQLite would walk the whole board's index to find these few.
        return Standing.objects.filter(pk__in=rows.filter(user__in=self.players).values("pk"))

    @property
    def standings(self) -> QuerySet[Standing]:
        """Best first; among equals, whoever has been on the board longest."""
        rows = self.listed.filter(**{f"{self.by}__isnull": False})
        return rows.select_related("user").order_by(f"-{self.by}", "id")

    @property
    def shown(self) -> QuerySet[Standing]:
        """The standings that have a place. On the board of wins, that takes a win."""
        return self.standings.filter(wins__gt=0) if self.by == "wins" else self.standings

    def row_of(self, user: User) -> Row | None:
        standing = self.shown.filter(user=user).order_by()[:1]
        if not standing:
            return None
        value = getattr(standing[0], self.by)
        if self.players is not None:
            return Row(1 + self.listed.filter(**{f"{self.by}__gt": value}).count(), user, value)
        tallies = Tally.objects.filter(kind=self.kind, period=self.period_key, measure=self.by)
        above = tallies.filter(value__gt=value).aggregate(players=Sum("count", default=0))
        return Row(1 + above["players"], user, value)


def ratings_of(users: Sequence[UUID], kind: str) -> dict[UUID, int]:
    rows = Standing.objects.filter(user__in=users, kind=kind, period=periods.ALL_TIME)
    return dict.fromkeys(users, NEWCOMER.rating) | {row.user_id: row.skill.rating for row in rows}


def overall_standings(user: User) -> dict[str, Standing]:
    return {row.kind: row for row in user.standings.filter(period=periods.ALL_TIME)}


def latest_results(user: User, kind: str) -> list[Result]:
    """The user's latest results, oldest first."""
    return list(user.results.filter(kind=kind).order_by("-id")[:HISTORY_LENGTH])[::-1]
