"""What this app does when another tells it something, and adds to the worker."""

from typing import Any

from django.dispatch import receiver

from accounts.models import User
from accounts.signals import exporting, user_toggled
from core.db.batches import one_by_one
from core.jobs import registry as jobs
from core.jobs.registry import Job
from games.models import Game
from games.rules import registry
from games.signals import game_finished, leaving_every_game
from leaderboard import ledger, replay

jobs.add(Job("ratings", replay.kinds_to_replay, replay.rebuild))


@receiver(game_finished)
def record_result(game: Game, **_: object) -> None:
    if game.ranked and game.match.placings:
        ledger.record(game)
    elif game.ranked and game.end_reason == "voided":
        ledger.strike(game)


@receiver(leaving_every_game)
def lock_ledgers_in_order(**_: object) -> None:
    for kind in registry.current():
        ledger.lock_ledger(kind)


@receiver(user_toggled)
def show_or_hide(user: User, **_: object) -> None:
    ledger.relist(user)


@receiver(exporting)
def export(user: User, **_: object) -> dict[str, Any]:
    return {
        "results": one_by_one(user.results.order_by("id").values()),
        "standings": one_by_one(user.standings.order_by("kind", "period").values()),
    }
