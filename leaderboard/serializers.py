"""What the leaderboard routes accept and answer."""

from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from rest_framework import serializers as f

from accounts.models import User
from accounts.serializers import UserShape, present_user
from core.api.fields import Choice, Serializer
from core.api.shapes import Shape, Url
from core.i18n import gettext as _
from games.rules import registry
from leaderboard import periods, services
from leaderboard.models import MEASURES, Standing


class BoardQuery(Serializer):
    by = Choice(MEASURES, default="rating")
    period = Choice(periods.NAMES, default=periods.ALL_TIME, help_text="Not for `rating`.")
    among = Choice(
        ["friends"],
        required=False,
        help_text="Only the caller and their friends, ranked among themselves. Needs a token.",
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["by"] == "rating" and attrs["period"] != periods.ALL_TIME:
            raise f.ValidationError({"period": _("A rating has no period. Try `by=wins`.")})
        return attrs


class RowShape(Shape):
    rank: int
    user: UserShape
    value: int


class BoardShape(Shape):
    results: list[RowShape]
    next: Url | None
    me: Annotated[RowShape | None, "The caller's own place, wherever it is."]


class RatingPointShape(Shape):
    game: UUID
    at: datetime
    rank: int
    rating: int
    change: int


class KindStatsShape(Shape):
    played: int
    wins: int
    best_score: int | None
    rating: int | None
    history: Annotated[list[RatingPointShape], "The last 100 games, oldest first."]


class StatsShape(Shape):
    user: UserShape
    kinds: dict[str, KindStatsShape]


class RatingChangeShape(Shape):
    seat: int
    before: int
    after: int


class RatingChangesShape(Shape):
    results: list[RatingChangeShape]
    next: Url | None = None


def present_row(row: services.Row) -> RowShape:
    return RowShape(row.rank, present_user(row.user), row.value)


def present_stats(user: User) -> StatsShape:
    standings = services.overall_standings(user)
    kinds = {kind: _stats(user, standings.get(kind) or Standing()) for kind in registry.current()}
    return StatsShape(present_user(user), kinds)


def _stats(user: User, standing: Standing) -> KindStatsShape:
    results = services.latest_results(user, standing.kind) if standing.played else []
    return KindStatsShape(
        played=standing.played,
        wins=standing.wins,
        best_score=standing.high_score,
        rating=standing.rating,
        history=[
            RatingPointShape(
                game=result.game_id,
                at=result.at,
                rank=result.rank,
                rating=result.rating_after,
                change=result.rating_after - result.rating_before,
            )
            for result in results
        ],
    )
