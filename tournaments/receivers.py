"""What this app does when another tells it something, and adds to the worker."""

from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import F, OuterRef, QuerySet
from django.dispatch import receiver
from django.utils import timezone

from accounts.models import User
from accounts.signals import becoming_bot, exporting, user_removed, user_toggled
from core.db.batches import batches, columns
from core.db.prepared import Probe
from core.jobs import registry as jobs
from core.jobs.chores import Chore, deletion, each, keys, listing_chores
from core.jobs.registry import Backlog, Job
from games.models import Game
from games.services.guests import keeping_guests
from games.signals import game_finished
from tournaments import pairings, rounds, services, withdrawals
from tournaments.models import Tournament
from tournaments.presenters import present_tournaments

CANCEL_UNSTARTED_AFTER = timedelta(days=90)
DELETE_UNPLAYED_AFTER = timedelta(days=400)
"""Counted from creation. A start may be a year off, and players should see what became of it."""

_open = Tournament.objects.filter(status=Tournament.Status.OPEN)
_scheduled = Backlog(_open, "starts_at")
_probes = [Probe(*_scheduled), Probe(Tournament.objects.filter(status="running"), "created_at")]
jobs.add(Job("tournaments", rounds.due, rounds.advance, None, 0.5, _scheduled, only_if=_probes))
# Rules change only with a restart, and every job runs once when the worker starts.
jobs.add(Job("outdated tournaments", rounds.outdated, rounds.cancel_outdated, every=24 * 3600))


@receiver(game_finished)
def record_result(game: Game, **_: object) -> None:
    if game.tournament_key:
        pairings.record_result(game)


@receiver(user_removed)
def leave_tournaments(user: User, reason: str, **_: object) -> None:
    withdrawals.leave_all(user, banned=reason == "banned")
    if reason == "deleted":
        user.tournament_removals.all().delete()


@receiver(user_toggled)
def give_places_back(user: User, **_: object) -> None:
    if user.is_active:
        withdrawals.unban(user)


@receiver(becoming_bot)
def leave_ranked_tournaments(user: User, **_: object) -> None:
    withdrawals.leave_ranked(user)


@receiver(exporting)
def export(user: User, site: str, **_: object) -> dict[str, Any]:
    own = batches(services.listed(user=user, box="mine"))
    entries = user.tournament_entries.annotate(draw=F("number") + 1)
    return {
        "tournaments": (t for batch in own for t in present_tournaments(batch, user, site)),
        "tournament_entries": columns(entries, "tournament", "draw", "late", "banned"),
        "tournament_removals": columns(user.tournament_removals.all(), "tournament"),
    }


@receiver(keeping_guests)
def keep_entrants(guest: OuterRef, **_: object) -> list[QuerySet[Any]]:
    """Keeps guests who entered a tournament, unless it was cancelled before it began."""
    entered = Tournament.objects.filter(entrants__user=guest)
    return [entered.exclude(status=Tournament.Status.CANCELLED, round=0)]


@receiver(listing_chores)
def chores(**_: object) -> list[Chore]:
    now = timezone.now()
    forgotten = _open.filter(starts_at=None, created_at__lte=now - CANCEL_UNSTARTED_AFTER)
    unplayed = Tournament.objects.filter(
        status=Tournament.Status.CANCELLED, round=0, created_at__lte=now - DELETE_UNPLAYED_AFTER
    )
    call_off = each(lambda key: _call_off(forgotten, key))
    return [
        Chore("Tournaments never started", "cancelled", keys(forgotten), call_off),
        deletion("Tournaments cancelled unplayed", unplayed, 1),
    ]


@transaction.atomic
def _call_off(forgotten: QuerySet[Tournament], key: UUID) -> None:
    if locked := forgotten.filter(pk=key).select_for_update(no_key=True).first():
        rounds.cancel(locked, Tournament.Ending.CALLED_OFF)
