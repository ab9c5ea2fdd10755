"""The parts of admin pages that draw on several apps."""

from typing import Any
from urllib.parse import urlencode

from django import template
from django.db.models import Count, F, Max, Prefetch, QuerySet
from django.urls import reverse
from django.utils import timezone

from accounts.admin_search import games_link
from accounts.models import Report, User
from compat.gaas.models import LobbyGame
from core.jobs.registry import lags
from core.outbound.models import Delivery
from core.staff.admin import page_of
from games.admin import ending_of, with_players
from games.admin.filters import LATE, faulty, overdue
from games.models import Game
from games.services import holds
from leaderboard.models import Result
from tournaments import services as tournaments
from tournaments.admin import pairing_of
from tournaments.models import Tournament

register = template.Library()
register.filter(page_of)
register.filter(ending_of)
register.filter(pairing_of)
register.simple_tag(games_link)

ROWS, RECENT_GAMES = 10, 200


@register.simple_tag
def headline_figures(staff: User) -> list[dict[str, Any]]:
    today = timezone.now().replace(hour=0, minute=0, second=0, microsecond=0)

    def figure(
        label: str, rows: QuerySet[Any], query: dict[str, Any] | None = None, **where: Any
    ) -> dict[str, Any]:
        meta = rows.model._meta
        if not staff.has_perm(f"{meta.app_label}.view_{meta.model_name}"):
            return {}
        listing = reverse(f"admin:{meta.app_label}_{meta.model_name}_changelist")
        return {
            "label": label,
            "count": rows.filter(**where).count(),
            "url": f"{listing}?{urlencode(query or where)}",
        }

    figures = [
        figure("Live games", Game.objects.all(), status__exact="active"),
        figure("Games today", Game.objects.all(), created_at__gte=today),
        figure("Sign-ups today", User.objects.all(), joined_at__gte=today, kind__exact="full"),
        figure("Open reports", Report.objects.all(), status__exact="open"),
        figure("Overdue games", overdue(Game.objects.all()), {"overdue": "yes"}),
        figure("Games that met a bug", faulty(Game.objects.all()), {"fault": "yes"}),
        figure("Held games", holds.HELD, {"held": "yes"}),
        figure(
            "Held tournaments", Tournament.objects.all(), status__exact="running", held__exact=1
        ),
        figure("Failed lobby calls", LobbyGame.objects.all(), end_call__exact="failed"),
    ]
    return [found for found in figures if found]


@register.simple_tag
def backlog() -> dict[str, Any]:
    """For each timed job that is late, by how many seconds; and how many calls were given up."""
    late = {name: round(lag) for name, lag in lags().items() if lag > LATE.total_seconds()}
    return {"late": late, "given_up": Delivery.objects.filter(own=False, due_at=None).count()}


@register.simple_tag
def dossier(user: User) -> dict[str, Any]:
    seats = user.seats.order_by("-created_at")[:ROWS]
    beaten = Result.objects.filter(game__results__user=user, game__results__rank__lt=F("rank"))
    times = dict(beaten.values_list("user").annotate(times=Count("id")).order_by("-times")[:ROWS])
    losers = User.objects.in_bulk(times)
    recent = list(user.seats.order_by("-created_at").values_list("game", flat=True)[:RECENT_GAMES])
    met = User.objects.filter(seats__game__in=recent).exclude(pk=user.pk)
    return {
        "opponents": met.annotate(last=Max("seats__created_at")).order_by("-last")[:ROWS],
        "seats": seats.prefetch_related(Prefetch("game", with_players(Game.objects.all()))),
        "reports": user.reports.select_related("reporter").order_by("-created_at")[:ROWS],
        "tournaments": tournaments.listed(user=user, box="mine")[:ROWS],
        "tokens": user.personal_tokens.order_by("created_at"),
        "webhooks": user.webhooks.order_by("created_at"),
        "beaten": [(losers[key], count) for key, count in times.items()],
    }
