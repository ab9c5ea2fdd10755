import json

from django.contrib import admin
from django.db.models import Prefetch, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html, format_html_join

from accounts.admin_base import ListAdmin, ReadOnly
from games.models import Game, Seat
from games.rules import wire


class SeatInline(ReadOnly, admin.TabularInline[Seat, Game]):
    model = Seat
    fields = ("index", "user", "bot", "rank", "score")
    ordering = ("index",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Seat]:
        return super().get_queryset(request).select_related("user")


@admin.register(Game)
class GameAdmin(ReadOnly, ListAdmin[Game]):
    """Staff see a live game as a spectator does: no secret, and no hands."""

    list_display = ("__str__", "players", "status", "end_reason", "ranked", "seq", "created_at")
    list_filter = ("status", "kind", "ranked", "end_reason")
    search_fields = ("=id", "=commitment", "seats__user__username")
    ordering = ("-created_at", "-id")
    inlines = (SeatInline,)
    fieldsets = (
        (None, {"fields": ("id", "kind", "options", "status", "end_reason", "ranked", "public")}),
        ("Times", {"fields": ("created_at", "finished_at", "turn_seconds", "deadline")}),
        ("Fairness", {"fields": ("commitment", "nonces", "shown_secret")}),
        ("Play", {"fields": ("state", "shown_log")}),
    )

    def get_queryset(self, request: HttpRequest) -> QuerySet[Game]:
        seats = Seat.objects.select_related("user").order_by("index")
        return super().get_queryset(request).prefetch_related(Prefetch("seats", seats))

    def players(self, game: Game) -> str:
        return ", ".join(str(seat.user or f"{seat.bot} bot") for seat in game.seats.all())

    def nonces(self, game: Game) -> str:
        return json.dumps([place.nonce for place in game.places])

    @admin.display(description="secret")
    def shown_secret(self, game: Game) -> str:
        return game.revealed_secret or "Hidden until the game is over."

    def state(self, game: Game) -> str:
        return format_html("<code>{}</code>", json.dumps(wire.dump(game.match.view(None))))

    @admin.display(description="log")
    def shown_log(self, game: Game) -> str:
        rows = (
            (
                entry.seq,
                f"{entry.at:%Y-%m-%d %H:%M:%S}",
                json.dumps(entry.events if game.over else wire.visible(entry.events, None)),
            )
            for entry in game.log.order_by("seq")
        )
        cells = "<tr><td>{}</td><td class='nowrap'>{}</td><td><code>{}</code></td></tr>"
        return format_html("<table>{}</table>", format_html_join("", cells, rows))
