from django.contrib import admin

from accounts.admin_base import ListAdmin, ReadOnly
from leaderboard.models import Result, Standing


@admin.register(Standing)
class StandingAdmin(ReadOnly, ListAdmin[Standing]):
    list_display = ("user", "kind", "period", "rating", "played", "wins", "high_score")
    list_filter = ("kind", "period")
    list_select_related = ("user",)
    search_fields = ("user__username",)


@admin.register(Result)
class ResultAdmin(ReadOnly, ListAdmin[Result]):
    list_display = ("at", "user", "game", "rank", "score", "rating_before", "rating_after")
    list_filter = ("kind",)
    list_select_related = ("user", "game")
    search_fields = ("user__username", "=game__id")
