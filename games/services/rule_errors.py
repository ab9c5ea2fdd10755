"""Keeps a game whose rules are missing or broken from hurting any other."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import UUID

from django.db import Error, transaction
from django.db.models import F
from django.utils import timezone
from rest_framework.exceptions import APIException

from games import overruns, store
from games.models import Game
from games.rules import registry
from games.rules.guard import RulesFailed, TookTooLong
from games.services import clocks


def missing_rules() -> list[tuple[str, int]]:
    """The kinds and versions that stored games need, and this server lacks."""
    stored = Game.objects.values_list("kind", "rules_version").distinct()
    return sorted(key for key in stored if not registry.has(*key))


def stop_or_restart_clocks() -> list[tuple[str, int]]:
    """Stops the clocks of games whose rules are missing, restarts the rest, and lists the missing.

    It runs at a server's start, since only then can the installed games change.
    """
    missing = missing_rules()  # It reads every game, so not under SQLite's write lock.
    _stop_clocks_of_only(missing)
    return missing


@transaction.atomic
def _stop_clocks_of_only(missing: list[tuple[str, int]]) -> None:
    live, now = Game.objects.filter(status=Game.Status.ACTIVE), timezone.now()
    # Any later time was an outage, which `clocks.beat` gives back to every game.
    moment = clocks.last_playable_moment().timestamp()
    stopped = live.exclude(stopped_at=None)
    for kind, version in missing:
        live.filter(kind=kind, rules_version=version, stopped_at=None).update(
            stopped_at=moment - F("paused"), deadline=None, bot_due=None, news_due=None
        )
        stopped = stopped.exclude(kind=kind, rules_version=version)
    for game in stopped.select_for_update(no_key=True):
        game.paused, game.stopped_at = moment - (game.stopped_at or 0), None
        game.deadline, game.news_due = game.first_deadline, now
        game.bot_due = now if game.awaited_bots else None
        game.save(update_fields=["paused", "stopped_at", "deadline", "news_due", "bot_due"])


def overruns_due(limit: int) -> list[overruns.Overrun]:
    """Those that their game's row does not show yet, and those whose time is up."""
    now = timezone.now()
    return [o for o in overruns.stored() if o.file.suffix == overruns.NEW or o.until <= now][:limit]


def settle_overrun(overrun: overruns.Overrun) -> None:
    with suppress(FileNotFoundError):  # Another worker has seen to it.
        if overrun.file.suffix == overruns.NEW:
            _record(overrun, fault=overrun.file.read_text("utf-8"))
            overrun.file.replace(overrun.file.with_suffix(overruns.RECORDED))
        else:
            overrun.file.unlink()


@transaction.atomic
def _record(overrun: overruns.Overrun, fault: str) -> None:
    """Shows the fault to the staff, and gives the players all the time aside in advance."""
    game = store.lock(overrun.key)
    if game is None or game.fault == fault:
        return
    game.fault = fault
    if not game.over and game.installed:
        game.paused += overruns.ASIDE.total_seconds()
        game.deadline, game.news_due = game.first_deadline, overrun.until
    game.save(update_fields=["fault", "paused", "deadline", "news_due"])


@contextmanager
def noted(game_id: UUID) -> Iterator[None]:
    """Records an error's place in `Game.fault`, but not its message, which may hold a secret."""
    try:
        yield
    except (APIException, Error, store.NeedsLock, TookTooLong):  # The worker records an overrun.
        raise
    except Exception as error:
        last = traceback.extract_tb(error.__traceback__)[-1]
        place = f"{last.name}, line {last.lineno} of {Path(last.filename).name}"
        cause = error if isinstance(error, RulesFailed) else f"{type(error).__name__} in {place}"
        fault = f"{timezone.now():%Y-%m-%d %H:%M}: {cause}"
        unlocked = Game.objects.filter(pk=game_id).select_for_update(no_key=True, skip_locked=True)
        with transaction.atomic():
            Game.objects.filter(pk__in=list(unlocked.values_list("pk", flat=True))).update(
                fault=fault
            )
        raise
