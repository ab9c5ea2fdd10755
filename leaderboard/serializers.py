from typing import Any

from rest_framework import serializers as f

from accounts.models import User
from accounts.serializers import UserSerializer, present_user
from core.api.fields import Choice, Serializer
from games.rules import registry
from leaderboard import periods, services
from leaderboard.models import MEASURES, Standing


class BoardQuery(Serializer):
    by = Choice(MEASURES, default="rating")
    period = Choice(periods.NAMES, default=periods.ALL_TIME, help_text="Not for `rating`.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["by"] == "rating" and attrs["period"] != periods.ALL_TIME:
            raise f.ValidationError({"period": "A rating has no period. Try `by=wins`."})
        return attrs


class RowSerializer(Serializer):
    rank = f.IntegerField()
    user = UserSerializer()
    value = f.IntegerField()


class BoardSerializer(Serializer):
    results = RowSerializer(many=True)
    next = f.URLField(allow_null=True)
    me = RowSerializer(allow_null=True, help_text="The caller's own place, wherever it is.")


class RatingPointSerializer(Serializer):
    game = f.UUIDField()
    at = f.DateTimeField()
    rank = f.IntegerField()
    rating = f.IntegerField()
    change = f.IntegerField()


class KindStatsSerializer(Serializer):
    played = f.IntegerField()
    wins = f.IntegerField()
    best_score = f.IntegerField(allow_null=True)
    rating = f.IntegerField(allow_null=True)
    history = RatingPointSerializer(many=True, help_text="The last 100 games, oldest first.")


class StatsSerializer(Serializer):
    user = UserSerializer()
    kinds = f.DictField(child=KindStatsSerializer())


class RatingChangeSerializer(Serializer):
    seat = f.IntegerField()
    before = f.IntegerField(source="rating_before")
    after = f.IntegerField(source="rating_after")


class RatingChangesSerializer(Serializer):
    results = RatingChangeSerializer(many=True)
    next = f.URLField(allow_null=True)


def present_row(row: services.Row) -> dict[str, Any]:
    return {"rank": row.rank, "user": present_user(row.user), "value": row.value}


def present_stats(user: User) -> dict[str, Any]:
    standings = services.overall_standings(user)
    kinds = {kind: _stats(user, standings.get(kind) or Standing()) for kind in registry.current()}
    return {"user": present_user(user), "kinds": kinds}


def _stats(user: User, standing: Standing) -> dict[str, Any]:
    results = services.latest_results(user, standing.kind) if standing.played else []
    return {
        "played": standing.played,
        "wins": standing.wins,
        "best_score": standing.high_score,
        "rating": standing.rating,
        "history": [
            {
                "game": result.game_id,
                "at": result.at,
                "rank": result.rank,
                "rating": result.rating_after,
                "change": result.rating_after - result.rating_before,
            }
            for result in results
        ],
    }
