from django.contrib import admin

from core.staff.admin import ListAdmin, ReadOnly
from games.admin.filters import KindFilter
from leaderboard.models import Result, Standing


@admin.register(Standing)
class StandingAdmin(ReadOnly, ListAdmin[Standing]):
    list_display = ("user", "kind", "period", "rating", "played", "wins", "high_score")
    list_filter = (KindFilter,)
    list_select_related = ("user",)
    search_fields = ("user__username_key__holds", "user__display_key__holds")


@admin.register(Result)
class ResultAdmin(ReadOnly, ListAdmin[Result]):
    list_display = ("at", "user", "game", "rank", "score", "rating_after")
    list_filter = (KindFilter,)
    list_select_related = ("user", "game")
    search_fields = ("user__username_key__holds", "user__display_key__holds", "=game__id")
