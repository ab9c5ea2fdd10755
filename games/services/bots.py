"""The worker's side of bots: finding those that are due, and making their moves."""

import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from uuid import UUID

import numpy as np
from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from core.db.errors import DATABASE_TROUBLE
from core.jobs.budget import Budget
from core.jobs.registry import POSTPONEMENT
from games import store
from games.bots import roster
from games.bots.interface import Situation
from games.bots.tables import NotReady, on_behalf_of
from games.bots.thinker import PATIENCE_SECONDS
from games.models import Game, Seat
from games.overruns import SetAside
from games.rules import registry, wire
from games.services import advice, mover

logger = logging.getLogger(__name__)

CLAIM = timedelta(seconds=0.8)
SEARCH_CLAIM = CLAIM + timedelta(seconds=PATIENCE_SECONDS)
TOGETHER = 16

_deserted = Budget(share=0.03, burst=1)
"""The share of the worker's time for all the games that only bots are still playing."""


def due(limit: int) -> list[UUID]:
    return _due(~_searching(), limit)


def due_to_search(limit: int) -> list[UUID]:
    """Games whose bot searches. They have their own job, so that no quick bot waits for them."""
    return _due(_searching(), limit)


def _searching() -> Q:
    versions = Q(pk__in=[])
    for rules in registry.every_version():
        if not roster.has_own_expert(rules.kind, rules.version):
            versions |= Q(kind=rules.kind, rules_version=rules.version)
    return Q(Exists(Seat.objects.filter(game=OuterRef("pk"), bot="expert"))) & versions


def _due(which: Q, limit: int) -> list[UUID]:
    """One due game for each person, so that people take turns, and then one with only bots."""
    waiting = Game.objects.filter(which, bot_due__lte=timezone.now()).order_by("bot_due")
    if _deserted.wait(None):
        waiting = waiting.exclude(bots_for=None)
    firsts: dict[UUID | None, UUID] = {}
    for person, game in waiting.values_list("bots_for", "pk"):
        firsts.setdefault(person, game)
    return [firsts[person] for person in sorted(firsts, key=lambda key: key is None)][:limit]


def due_together(limit: int) -> list[tuple[UUID, ...]]:
    games = due(limit)
    return [tuple(games[start : start + TOGETHER]) for start in range(0, len(games), TOGETHER)]


def move(game_id: UUID) -> bool:
    return move_together([game_id])


def move_by_search(game_id: UUID) -> bool:
    return move_together([game_id], SEARCH_CLAIM)


def move_together(game_ids: Sequence[UUID], claim: timedelta = CLAIM) -> bool:
    """One bot's move in each game. They think with no lock, so that no player waits for a bot."""
    began, games = time.monotonic(), _claim(game_ids, claim)
    commands = {game: command for game in games if (command := _think(game))}
    outcomes = mover.move_all(list(commands.values()))
    for (game, command), outcome in zip(commands.items(), outcomes, strict=True):
        with _failing_alone(game):
            if isinstance(outcome, store.NeedsLock):
                mover.move_under_lock(command)
            elif isinstance(outcome, Exception):
                raise outcome
    if not all(game.bots_for for game in games):
        _deserted.spend(None, (time.monotonic() - began) / len(games))
    return bool(commands)


@transaction.atomic
def _claim(game_ids: Sequence[UUID], claim: timedelta) -> list[Game]:
    """Keeps other workers off these games for a while. If no move is made, the claim lapses."""
    now = timezone.now()
    waiting = Game.objects.filter(pk__in=game_ids, bot_due__lte=now)
    games = list(waiting.select_for_update(no_key=True, skip_locked=True))
    Game.objects.filter(pk__in=[game.pk for game in games]).update(bot_due=now + claim)
    return games


def _think(game: Game) -> mover.Command | None:
    with _failing_alone(game), suppress(NotReady), on_behalf_of(game.bots_for):
        if (seat := min(game.awaited_bots, key=game.moves_by, default=None)) is not None:
            situation = Situation.of(game.match, game.parsed_options, seat)
            level, rng = game.places[seat].bot or "", np.random.default_rng()
            kind, version = game.kind, game.rules_version
            searches = level == "expert" and not roster.has_own_expert(kind, version)
            action = advice.searched(game, seat, rng) if searches else None
            if action is None:
                action = game.guard.run(
                    roster.choose, kind, level, situation, advice.tables(), rng, version
                )
            return mover.Command(game.pk, seat, wire.dump(action), game.moves_by(seat))
    return None


@contextmanager
def _failing_alone(game: Game) -> Iterator[None]:
    try:
        yield
    except DATABASE_TROUBLE:
        raise
    except SetAside as refusal:
        postpone(game.pk, refusal.until)
    except Exception:
        # If the game has changed meanwhile, the bot is due again, and may choose otherwise.
        if Game.objects.filter(pk=game.pk, seq=game.seq).exists():
            logger.exception("bots: %s failed, and is postponed.", game.pk)
            postpone(game.pk, timezone.now() + POSTPONEMENT)


def postpone(game_id: UUID, until: datetime) -> None:
    Game.objects.filter(pk=game_id, bot_due__isnull=False).update(bot_due=until)
