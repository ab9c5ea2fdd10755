from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from functools import partial
from itertools import zip_longest
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import admin, messages
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse

from accounts.admin.users import is_banned
from accounts.admin_search import ID, BadSearch, PeopleSearch
from accounts.models import User
from core.staff.admin import Act, ReadOnly, ReasonForm
from core.staff.date_filter import date_filter
from core.staff.dates import BadDate
from games.admin.filters import KindFilter
from games.models import Game
from tournaments import formats, results, services
from tournaments.models import MAX_NAME_LENGTH, Entrant, Pairing, Tournament, validate_name
from tournaments.presenters import present_tournaments
from tournaments.remarks import remarks_on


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


def set_unlisted(tournament: Tournament, *, unlisted: bool, **_: object) -> None:
    Tournament.objects.filter(pk=tournament.pk).update(unlisted=unlisted)


def pairing_of(game: Game) -> Pairing | None:
    """A pairing's row refers only to its latest game, and lists the others in its JSON."""
    own = Pairing.objects.filter(tournament=game.tournament_key)
    return own.filter(stored_outcomes__icontains=str(game.pk)).first()


def tables_of(
    tournament: Tournament, round: int, standings: Sequence[tuple[formats.Standing, Entrant]]
) -> Iterator[dict[str, Any]]:
    """A round's pairings, as the tournament's page shows them."""
    users = {entrant.number: entrant.user for _, entrant in standings}
    struck_out = results.struck_out(tournament)
    for pairing in tournament.pairings.filter(round=round).order_by("table"):
        players = [users[player] for player in pairing.players]
        yield {
            "number": pairing.table,
            "seats": list(zip_longest(players, pairing.points, results.wins(pairing))),
            "games": pairing.outcomes,
            "remarks": remarks_on(pairing, struck_out),
        }


@admin.register(Tournament)
class TournamentAdmin(ReadOnly, PeopleSearch[Tournament]):
    """Tournaments. Staff see the secret only when everybody does, since it fixes all the dice."""

    list_display = (
        "name",
        "organiser",
        "kind",
        "format",
        "status",
        "progress",
        "listing",
        "created_at",
    )
    list_filter = (
        date_filter("created_at"),
        "status",
        KindFilter,
        "format",
        "public",
        "unlisted",
        "ranked",
        "held",
    )
    list_select_related = ("organiser",)
    search_fields = ("name",)
    search_help_text = "A part of its name, its link, or the names of its organiser and players."
    ordering = ("-created_at", "-id")
    fieldsets = (
        (None, {"fields": ("organiser", "status", "progress", "terms", "listing", "ranked")}),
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
        Act(
            "unlist",
            "Unlist",
            "It leaves the public list, but goes on, and its link still works.",
            "tournaments.moderate_tournament",
            partial(set_unlisted, unlisted=True),
            concerns=lambda tournament: [tournament.organiser],
            applies=lambda tournament: tournament.public and not tournament.unlisted,
            moot="It is private, or already unlisted.",
            bulk=True,
        ),
        Act(
            "relist",
            "List again",
            "It returns to the public list, unless its organiser is banned.",
            "tournaments.moderate_tournament",
            partial(set_unlisted, unlisted=False),
            concerns=lambda tournament: [tournament.organiser],
            applies=lambda tournament: tournament.unlisted,
            moot="The staff have not unlisted it.",
            bulk=True,
        ),
        Act(
            "friendly",
            "Go on as a friendly tournament",
            "Its later games will be played by the changed rules, and will not be rated.",
            "tournaments.moderate_tournament",
            lambda tournament, **_: services.go_on(tournament_id=tournament.pk),
            concerns=lambda tournament: [tournament.organiser],
            applies=lambda tournament: tournament.held and tournament.terms is not None,
            moot="It is not held, or the installed rules do not fit it.",
            conflict=stake_in_tournament,
            bulk=True,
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
        by_name = Q(name_key__holds=text)
        try:
            by_people = super().search(request, rows, text)
        except (BadSearch, BadDate):
            if not rows.filter(by_name).exists():
                raise
            return rows.filter(by_name)
        if ID.search(text):
            return by_people
        messages.info(request, f"Also searched for a tournament whose name holds “{text}”.")
        return rows.filter(by_name | Q(pk__in=by_people.values("pk")))

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        tournament = context["original"]
        rounds = Paginator(range(tournament.round), 1)
        shown = rounds.get_page(request.GET.get("round", tournament.round)).number
        standings = services.with_entrants(services.standings(tournament))
        context |= {
            "standings": standings,
            "tables": list(tables_of(tournament, shown, standings)),
            "removals": tournament.removals.select_related("user").order_by("-id"),
            "round": shown,
            "rounds": range(1, tournament.round + 1),
        }
        return super().render_change_form(request, context, *args, **kwargs)

    def progress(self, tournament: Tournament) -> str:
        reached = f"Round {tournament.round} of {tournament.rounds}."
        said = [reached if tournament.round else "Not started."]
        if tournament.cancelled_by:
            said.append(f"It was called off by the {tournament.cancelled_by}.")
        elif tournament.over:
            said.append(tournament.get_end_reason_display())
        elif tournament.held:
            said.append("It is held, because its rules have changed or are missing.")
        elif until := tournament.paused_until:
            said.append(f"It waits for the organiser until {until:%Y-%m-%d %H:%M}.")
        return " ".join(said)

    def listing(self, tournament: Tournament) -> str:
        if not tournament.public:
            return "Private"
        if tournament.unlisted:
            return "Unlisted by the staff"
        return (
            "Unlisted while its organiser is banned"
            if is_banned(tournament.organiser)
            else "Public"
        )

    def terms(self, tournament: Tournament) -> str:
        said = [tournament.get_format_display()]
        if tournament.games > 1:
            said.append(f"matches of {tournament.games} games")
        if tournament.table_size > 2:
            said.append(f"tables of up to {tournament.table_size}")
        if tournament.pause:
            said.append("a pause between rounds")
        options = (f"{key}: {value}".replace("_", " ") for key, value in tournament.options.items())
        return "; ".join(
            [*said, tournament.kind, f"version {tournament.current_version}", *options]
        )

    @admin.display(description="time for a move")
    def clock(self, tournament: Tournament) -> str:
        return str(timedelta(seconds=tournament.turn_seconds))

    @admin.display(description="secret")
    def shown_secret(self, tournament: Tournament) -> str:
        [shown] = present_tournaments([tournament], None, "")
        return shown.fairness.secret or "Hidden until it and all its games are over."
