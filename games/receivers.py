"""This app's signal receivers, and its jobs for the worker."""

from datetime import timedelta
from typing import Any

from django.dispatch import receiver
from django.utils import timezone

from accounts.models import User
from accounts.signals import becoming_bot, exporting, user_removed
from core.api.refusals import Conflict
from core.db.batches import batches, columns, one_by_one
from core.db.prepared import Probe
from core.i18n import gettext
from core.jobs import registry as jobs
from core.jobs.chores import Chore, deletion, each, keys, listing_chores
from core.jobs.registry import Backlog, Job
from games.api.presenters import present_entries, present_games
from games.models import Commitment, Game
from games.rules.engine import Departure
from games.services import bots, clocks, guests, holds, playing, reading, rule_errors

_games = Game.objects.all()
_clocks, _bots = Backlog(_games, "deadline"), Backlog(_games, "bot_due")
jobs.add(
    Job(
        "clocks",
        clocks.overdue,
        clocks.enforce,
        clocks.postpone,
        0.4,
        _clocks,
        only_if=[Probe(*_clocks)],
    ),
    Job("overruns", rule_errors.overruns_due, rule_errors.settle_overrun),
    Job("replays", holds.due, holds.check_due, only_if=[Probe(holds.UNCHECKED, "created_at")]),
    Job("leaving", playing.seats_leaving, playing.finish_leaving),
    Job("bots", bots.due_together, bots.move_together, None, 0.2, _bots, only_if=[Probe(*_bots)]),
    Job("search", bots.due_to_search, bots.move_by_search, None, 0.2, only_if=[Probe(*_bots)]),
)


@receiver(user_removed)
def leave_games(user: User, reason: Departure, **_: object) -> None:
    playing.withdraw_everywhere(user=user, reason=reason)
    user.commitments.all().delete()


@receiver(becoming_bot)
def require_no_ranked_game(user: User, **_: object) -> None:
    if user.seats.filter(game__ranked=True).exists():
        advice = gettext(
            "This account has a ranked game, so it cannot become a bot. Make a new one."
        )
        raise Conflict(advice, "has_ranked_game")


@receiver(exporting)
def export(user: User, **_: object) -> dict[str, Any]:
    games = (
        shown | {"log": present_entries(reading.log_of(game), game, user)}
        for batch in batches(reading.games_of(user=user))
        for game, shown in zip(batch, present_games(batch, user), strict=True)
    )
    return {
        "commitments": columns(user.commitments.all(), "commitment", "created_at"),
        "games": games,
    }


@receiver(listing_chores)
def chores(game: timedelta, commitment: timedelta, guest: timedelta, **_: object) -> list[Chore]:
    now = timezone.now()
    unclocked = _games.filter(
        status=Game.Status.ACTIVE, turn_seconds=None, stopped_at=None, created_at__lte=now - game
    ).order_by("created_at", "id")
    idle = guests.idle(guest)
    unused = Commitment.objects.filter(created_at__lte=now - commitment)
    return [
        Chore(
            "Idle games",
            "timed out",
            lambda: (found.pk for found in one_by_one(unclocked) if clocks.idle_seats(found, game)),
            each(lambda pk: clocks.time_out_idle(pk, game)),
        ),
        Chore("Idle guests", "removed", keys(idle), each(lambda pk: guests.remove(idle, pk))),
        deletion("Unused commitments", unused, 2),
    ]
