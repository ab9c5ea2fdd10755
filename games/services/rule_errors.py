"""Keeps a game whose rules are broken from hurting any other."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import UUID

from django.db import Error, transaction
from django.utils import timezone
from rest_framework.exceptions import APIException

from games import overruns, store
from games.models import Game
from games.rules.guard import RulesFailed, TookTooLong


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
    if not game.over and game.stopped_at is None:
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
