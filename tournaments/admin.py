from collections.abc import Iterable
from datetime import timedelta
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import admin, messages
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse

from accounts.admin_search import BadSearch, PeopleSearch
from accounts.models import User
from core.staff.admin import Act, ReadOnly, ReasonForm
from core.staff.date_filter import date_filter
from core.staff.dates import BadDate
from games.admin.filters import KindFilter
from games.models import Game
from tournaments import services
from tournaments.models import MAX_NAME_LENGTH, Entrant, Tournament, validate_name
from tournaments.presenters import present_tournaments


class RenameForm(ReasonForm):
    name = forms.CharField(label="New name", max_length=MAX_NAME_LENGTH, validators=[validate_name])
    field_order = ("name",)

    def __init__(self, tournament: Tournament, data: Any) -> None:
        super().__init__(tournament, data)
        self.old_name = tournament.name

    def details(self) -> str:
        return f" (from {self.old_name} to {self.cleaned_data['name']})"


def stake_in_tournament(actor: User, tournament: Tournament) -> str:
    return "You play in this tournament." if tournament.entrants.filter(user=actor).exists() else ""


@admin.register(Tournament)
class TournamentAdmin(ReadOnly, PeopleSearch[Tournament]):
    """Tournaments. Staff see the secret only when everybody does, since it fixes all the dice."""

    list_display = ("name", "organiser", "kind", "format", "status", "progress", "created_at")
    list_filter = (date_filter("created_at"), "status", KindFilter, "format", "public", "ranked")
    list_select_related = ("organiser",)
    search_fields = ("name",)
    search_help_text = "A part of its name, its link, or the names of its organiser and players."
    ordering = ("-created_at", "-id")
    fieldsets = (
        (None, {"fields": ("organiser", "status", "progress", "terms", "public", "ranked")}),
        ("Times", {"fields": ("created_at", "starts_at", "clock")}),
        ("Fairness", {"fields": ("id", "commitment", "shown_secret")}),
    )
    acts = (
        Act(
            "cancel",
            "Cancel the tournament",
            "No more games will start. Those that have started are played out.",
            "tournaments.moderate_tournament",
            lambda tournament, **_: services.cancel(tournament_id=tournament.pk),
            concerns=lambda tournament: [tournament.organiser],
            applies=lambda tournament: not tournament.over,
            moot="It is already over.",
            conflict=stake_in_tournament,
            bulk=True,
        ),
        Act(
            "rename",
            "Rename",
            "Everybody will see the new name. Its link stays the same.",
            "tournaments.moderate_tournament",
            lambda tournament, name, **_: services.rename(tournament_id=tournament.pk, name=name),
            concerns=lambda tournament: [tournament.organiser],
            form=RenameForm,
        ),
    )

    def involving(self, users: Iterable[User]) -> Q:
        entries = Entrant.objects.filter(user__in=users)
        return Q(organiser__in=users) | Q(pk__in=entries.values("tournament"))

    def identified_by(self, key: UUID) -> Q:
        of_game = Game.objects.filter(pk=key).values("tournament_key")
        return Q(pk=key) | Q(pk__in=of_game) | super().identified_by(key)

    def search(
        self, request: HttpRequest, rows: QuerySet[Tournament], text: str
    ) -> QuerySet[Tournament]:
        by_name = Q(name__icontains=text)
        try:
            by_people = super().search(request, rows, text)
        except (BadSearch, BadDate):
            if not rows.filter(by_name).exists():
                raise
            return rows.filter(by_name)
        messages.info(request, f"Also searched for a tournament whose name holds “{text}”.")
        return rows.filter(by_name | Q(pk__in=by_people.values("pk")))

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        tournament = context["original"]
        rounds = Paginator(range(tournament.round), 1)
        shown = rounds.get_page(request.GET.get("round", tournament.round)).number
        pairings = tournament.pairings.filter(round=shown).order_by("table")
        context |= {
            "standings": services.with_entrants(services.standings(tournament)),
            "pairings": pairings.select_related("first__user", "second__user"),
            "round": shown,
            "rounds": range(1, tournament.round + 1),
        }
        return super().render_change_form(request, context, *args, **kwargs)

    def progress(self, tournament: Tournament) -> str:
        reached = f"Round {tournament.round} of {tournament.rounds}."
        ending = tournament.get_end_reason_display()
        return f"{reached if tournament.round else 'Not started.'} {ending}".strip()

    def terms(self, tournament: Tournament) -> str:
        options = (f"{key}: {value}".replace("_", " ") for key, value in tournament.options.items())
        rules = f"{tournament.kind}; version {tournament.current_version}"
        return "; ".join([tournament.get_format_display(), rules, *options])

    @admin.display(description="time for a move")
    def clock(self, tournament: Tournament) -> str:
        return str(timedelta(seconds=tournament.turn_seconds))

    @admin.display(description="secret")
    def shown_secret(self, tournament: Tournament) -> str:
        [shown] = present_tournaments([tournament], None, "")
        return shown.fairness.secret or "Hidden until it and all its games are over."
