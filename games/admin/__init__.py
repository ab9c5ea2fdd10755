from collections.abc import Iterator
from datetime import timedelta
from typing import Any
from uuid import UUID

import orjson
from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import F, Prefetch, QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html

from accounts.models import User
from core.api.streamed import streamed
from core.staff.admin import Act, ReadOnly, ReasonForm, page_of
from core.staff.date_filter import date_filter
from games.admin import held
from games.admin.filters import FaultFilter, KindFilter, OverdueFilter
from games.admin.search import GameSearch, TableFilter
from games.api.presenters import lazy_record, present_record
from games.models import Entry, Game, Seat
from games.rules import record, telling, wire
from games.rules.engine import is_undo
from games.rules.guard import RulesFailed
from games.services import playing

LOG_PAGE, MAX_ENTRIES_VERIFIED = 200, 2000


def with_players(games: QuerySet[Game]) -> QuerySet[Game]:
    seats = Seat.objects.select_related("user").order_by("index")
    last = Entry.objects.filter(game__end_reason="resigned", seq=F("game__seq"))
    return games.prefetch_related(Prefetch("seats", seats), Prefetch("log", last, "last_entries"))


def names_in(game: Game) -> list[str]:
    return [str(seat.user or f"{seat.bot} bot {seat.index}") for seat in game.seats.all()]


def ending_of(game: Game) -> str:
    """Says who went and why, since the bare `resigned` also stands for a ban or a removal."""
    how = telling.DEPARTURES.get(game.end_reason or "")
    if game.end_reason == "resigned":
        [last] = vars(game).get("last_entries") or game.log.filter(seq=game.seq)
        how = telling.DEPARTURES[last.departure or "resigned"]
    if how is None:
        return game.get_end_reason_display() or "live"
    return f"{', '.join(names_in(game)[seat] for seat in game.stored_match['left'][-1])} {how}"


def latest_events(game: Game) -> Iterator[wire.Json]:
    """What a spectator has seen and still stands, newest first. It is read only when asked for."""
    undos = 0
    for entry in game.log.filter(seq__lte=game.seq).order_by("-seq")[:MAX_ENTRIES_VERIFIED]:
        if is_undo(entry.action, entry.events):
            undos += 1
        elif undos:
            undos -= 1
        else:
            yield from reversed(wire.visible(entry.events, None))


def sentence_for(game: Game, event: wire.Json, names: list[str]) -> str:
    """Rules that have changed may have no words for an event as it was logged."""
    try:
        return telling.sentence(game.kind, event, names, game.rules_version)
    except Exception:
        return orjson.dumps(event).decode()


def users_in(game: Game) -> list[User | None]:
    return [seat.user for seat in game.seats.all()]


def stake_in_game(actor: User, game: Game) -> str:
    return "You play in this game." if game.seats_of(actor) else ""


class SeatForm(ReasonForm):
    def __init__(self, game: Game, data: Any) -> None:
        super().__init__(game, data)
        choices = [(seat, names_in(game)[seat]) for seat in game.bare_match.still_in]
        self.fields["seat"] = forms.TypedChoiceField(
            choices=[("", "Choose a player"), *choices],
            coerce=int,
            error_messages={"invalid_choice": "That seat is not in the game any more."},
        )


def withdraw(game: Game, seat: int, **_: object) -> None:
    with playing.locked(game.pk) as locked:
        playing.withdraw(locked, [seat], "removed")


def void(game: Game, **_: object) -> None:
    with playing.locked(game.pk) as locked:
        playing.halt(locked, "voided")


def has_live_hands(game: Game) -> bool:
    if game.over or not game.available or game.rules.disguise is None:
        return False
    reveal, state = game.rules.reveal, game.match.state
    return reveal is None or bool(game.guard.run(reveal, state) != state)


def show_hands(game: Game, request: HttpRequest, **_: object) -> TemplateResponse:
    match, rules, names = game.match, game.rules, names_in(game)
    if rules.reveal:
        opened = game.guard.run(rules.reveal, match.state)
        rows = telling.board(
            game.kind, game.guard.run(rules.view, opened, None), names, rules.version
        )
    else:
        views = [match.view(seat) for seat in range(match.seats)]
        rows = telling.private_parts(views, match.view(None), names)
    context = {"title": f"Live hands: {game}", "rows": rows, "back": page_of(game)}
    return TemplateResponse(
        request, "admin/games/game/hands.html", admin.site.each_context(request) | context
    )


class SeatInline(ReadOnly, admin.TabularInline[Seat, Game]):
    model = Seat
    fields = ("index", "user", "bot", "now", "rank", "score")
    readonly_fields = ("now",)
    ordering = ("index",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Seat]:
        return super().get_queryset(request).select_related("user", "game")

    def now(self, seat: Seat) -> str:
        if not seat.game.available:
            return ""
        match = seat.game.match
        return (
            "awaited"
            if seat.index in match.awaited
            else ""
            if seat.index in match.still_in
            else "out"
        )


@admin.register(Game)
class GameAdmin(ReadOnly, GameSearch):
    """Staff see a live game as a spectator does: no secret, and no hands."""

    list_display = ("__str__", "players", "ending", "ranked", "origin", "created_at")
    list_filter = (
        date_filter("created_at"),
        TableFilter,
        "status",
        KindFilter,
        "origin",
        "ranked",
        "end_reason",
        OverdueFilter,
        FaultFilter,
        held.HeldFilter,
    )
    search_fields = ("id",)  # Any field brings up the box.
    ordering = ("-created_at", "-id")
    inlines = (SeatInline,)
    fieldsets = (
        (
            None,
            {
                "fields": (
                    "ending",
                    "ranked",
                    "unranked_reason",
                    "public",
                    "terms",
                    "fault",
                    "board",
                )
            },
        ),
        ("Origin", {"fields": ("came_from",)}),
        ("Times", {"fields": ("created_at", "finished_at", "clock", "deadline")}),
        (
            "Fairness",
            {"fields": ("id", "fingerprint", "commitment", "nonces", "shown_secret", "dice_check")},
        ),
        ("Log", {"fields": ("shown_log",), "classes": ("collapse",)}),
    )
    acts = (
        Act(
            "withdraw",
            "Withdraw a seat",
            "The seat places below everybody who is still in, as if it had resigned.",
            "games.moderate_game",
            withdraw,
            users_in,
            applies=lambda game: not game.over and game.available,
            moot="The game is over, held or set aside.",
            form=SeatForm,
            conflict=stake_in_game,
        ),
        Act(
            "void",
            "Void the game",
            "It will have no result, and later ratings are worked out again without it.",
            "games.moderate_game",
            void,
            users_in,
            applies=lambda game: game.end_reason != "voided",
            moot="It is already void.",
            conflict=stake_in_game,
            bulk=True,
        ),
        Act(
            "friendly",
            "Go on as a friendly game",
            "It will be played to its end by the changed rules, and will not be rated.",
            "games.moderate_game",
            held.go_on_as_friendly,
            users_in,
            applies=held.may_go_on,
            moot="It is not held, or it no longer replays.",
            conflict=stake_in_game,
            bulk=True,
        ),
        Act(
            "hands",
            "Look at the hands",
            "This shows you every player's cards while the game is on.",
            "games.see_live_hands",
            show_hands,
            users_in,
            applies=has_live_hands,
            moot="Nothing is hidden in this game now.",
            conflict=stake_in_game,
        ),
    )

    def get_queryset(self, request: HttpRequest) -> QuerySet[Game]:
        return with_players(super().get_queryset(request))

    def get_object(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Game | None:
        """Notes the page of the log that was asked for, since a field is not given the request."""
        if game := super().get_object(request, *args, **kwargs):
            vars(game)["log_page"] = request.GET.get("log")
        return game

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.record_view)
        return [path("<uuid:key>/record/", view, name="games_game_record"), *super().get_urls()]

    def record_view(self, request: HttpRequest, key: UUID) -> Any:
        if not self.has_view_permission(request):
            raise PermissionDenied
        game = get_object_or_404(Game, pk=key, status=Game.Status.FINISHED)
        response = streamed(lazy_record(game))
        response["Content-Disposition"] = f'attachment; filename="{game.pk}.json"'
        return response

    @admin.display(description="status")
    def ending(self, game: Game) -> str:
        return ending_of(game)

    @admin.display(description="time for a move")
    def clock(self, game: Game) -> str:
        return str(timedelta(seconds=game.turn_seconds)) if game.turn_seconds else "No clock"

    def players(self, game: Game) -> str:
        return ", ".join(names_in(game))

    def terms(self, game: Game) -> str:
        options = (f"{key}: {value}".replace("_", " ") for key, value in game.shown_options.items())
        return "; ".join(
            [
                game.rules.name if game.installed else game.kind,
                f"version {game.rules_version}",
                *options,
            ]
        )

    def nonces(self, game: Game) -> str:
        return ", ".join(place.nonce or "(none)" for place in game.places)

    @admin.display(description="secret")
    def shown_secret(self, game: Game) -> str:
        return game.revealed_secret or "Hidden until the game is over."

    def dice_check(self, game: Game) -> str:
        if not game.over:
            return "Possible once the game is over."
        if game.seq >= MAX_ENTRIES_VERIFIED:
            return format_html(
                'Too long to check here. Give <a href="{}">its record</a> to verify_game.',
                reverse("admin:games_game_record", args=[game.pk]),
            )
        if not game.available:
            return "Not possible with the installed rules."
        try:
            record.verify(orjson.loads(orjson.dumps(present_record(game))))
        except record.OtherRules as problem:
            return str(problem)
        except (record.Tampered, record.Unreadable, RulesFailed) as problem:
            return f"FAILED. {problem}"
        return "Verified: every draw and move follows from the secret."

    def board(self, game: Game) -> str:
        if not game.available:
            return held.why_unavailable(game)
        rows = telling.board(game.kind, game.match.view(None), names_in(game), game.rules_version)
        if not game.over:
            rows = [
                *rows,
                *telling.in_play(
                    game.kind, game.match.view(None), latest_events(game), game.rules_version
                ),
            ]
        return render_to_string("admin/grid.html", {"rows": rows})

    @admin.display(description="log")
    def shown_log(self, game: Game) -> str:
        names, rows = names_in(game), [["Entry", "Time", "What happened"]]
        pages = Paginator(range(game.seq + 1), LOG_PAGE)
        page = pages.get_page(vars(game).get("log_page"))
        for entry in game.log.filter(seq__range=(page[0], page[-1])).order_by("seq"):
            events = entry.events if game.over else wire.visible(entry.events, None)
            told = " ".join(sentence_for(game, event, names) for event in events)
            rows.append([str(entry.seq), f"{entry.at:%b %d, %H:%M:%S}", told])
        numbers = pages.get_elided_page_range(page.number)
        context = {"rows": rows, "page": page, "numbers": numbers}
        return render_to_string("admin/games/game/log.html", context)
