"""A game is played to its end by the rules that it began with, or it is held.

Whatever would change a game first has it checked against the installed code. The worker checks
the live games that nobody has touched, and their clocks stand still until then.
"""

import logging
from contextlib import suppress
from uuid import UUID

from django.db import transaction
from django.db.models import Count, F
from django.db.models.functions import Coalesce
from django.utils import timezone

from core.api.refusals import Conflict
from games import overruns, replays, store
from games.models import Game, Pulse
from games.ranking import Unranked
from games.replays import Hold
from games.rules import registry

logger = logging.getLogger(__name__)

LIVE = Game.objects.filter(status=Game.Status.ACTIVE)
UNCHECKED = Game.objects.filter(stopped_at__isnull=False, held="")
HELD = Game.objects.filter(stopped_at__isnull=False, held__gt="")
STOPPED = {"deadline": None, "bot_due": None, "news_due": None}


def missing_rules() -> list[tuple[str, int]]:
    """The kinds and versions that stored games need, and this server lacks."""
    stored = Game.objects.values_list("kind", "rules_version").distinct()
    return sorted(key for key in stored if not registry.has(*key))


def held_by_changes() -> list[tuple[str, int]]:
    """Each kind whose changed rules hold games, and how many."""
    changed = HELD.exclude(held=Hold.MISSING)
    return sorted(changed.values_list("kind").annotate(games=Count("pk")))


def stop_unchecked_games() -> list[tuple[str, int]]:
    """Stops the clocks of the live games that other code stored, and lists the missing rules.

    It runs at a server's start, since only then can the installed code change.
    """
    fields = ("kind", "rules_version", "status", "checked_with", "held")
    # This reads every game, so not under SQLite's write lock.
    stored = list(Game.objects.values_list(*fields).distinct())
    for kind, version, status, code, held in stored:
        installed = registry.digest(kind, version)
        # A held game is tried again, as the cause may lie outside its code: a missing library, say.
        if status == Game.Status.ACTIVE and (held or not installed or code != installed):
            # Any later time was an outage, which `clocks.beat` gives back to every game.
            moment = Pulse.last_playable_moment().timestamp()
            LIVE.filter(kind=kind, rules_version=version, checked_with=code, held=held).update(
                stopped_at=Coalesce("stopped_at", moment - F("paused")),
                checked_with="",
                held="" if installed else Hold.MISSING,
                **STOPPED,
            )
    return sorted({(kind, v) for kind, v, *_ in stored if not registry.has(kind, v)})


def due(limit: int) -> list[UUID]:
    """The games that were played most lately come first, since people may be waiting in them."""
    waiting = UNCHECKED.exclude(pk__in=overruns.keys_set_aside()).order_by("-updated_at")
    return list(waiting.values_list("pk", flat=True)[:limit])


def check_due(game_id: UUID) -> None:
    with suppress(*replays.UNDECIDED):
        check(Game.objects.get(pk=game_id))


def check(seen: Game) -> None:
    """Replays the game, and only then locks it, to store the verdict."""
    replays.verdict_on(seen)
    with transaction.atomic():
        if (game := store.lock(seen.pk)) and not game.checked:
            store_verdict(game)


def store_verdict(game: Game) -> None:
    """Lets a locked game go on from its rebuilt state, or holds it."""
    verdict = replays.verdict_on(game)
    game.checked_with, game.held = game.installed_code, verdict.hold or ""
    fields = ["checked_with", "held"]
    if verdict.match and not verdict.hold:
        game.stored_match = verdict.match.dump()
        game.fingerprint = game.fingerprint or verdict.fingerprint
        fields += ["stored_match", "fingerprint"]
    if not game.over:
        (_stop_clock if verdict.hold else _restart_clock)(game)
        fields += ["paused", "stopped_at", *STOPPED]
    game.save(update_fields=fields)
    if verdict.hold and not game.over:
        logger.warning("%s %s is held. %s.", game.kind, game.pk, verdict.hold.label)


def go_on_as_friendly(game: Game) -> None:
    """Gives the installed rules to a locked game that is held, though it replays."""
    if game.held != Hold.FINGERPRINT or game.over:
        raise Conflict("It is not held, or it no longer replays.", "not_held")
    game.fingerprint = replays.verdict_on(game).fingerprint
    game.ranked, game.unranked_reason = False, game.unranked_reason or Unranked.RULES_CHANGED.value
    game.save(update_fields=["fingerprint", "ranked", "unranked_reason"])
    store_verdict(game)


def _stop_clock(game: Game) -> None:
    if game.stopped_at is None:
        # A process with the old code has kept the clock running, so the turn is given back.
        waits = (place.since for place in game.places if place.since)
        game.stopped_at = min(waits, default=game.clock(Pulse.last_playable_moment()))
    game.deadline = game.bot_due = game.news_due = None


def _restart_clock(game: Game) -> None:
    if game.stopped_at is not None:
        now = timezone.now()
        game.paused = Pulse.last_playable_moment().timestamp() - game.stopped_at
        game.stopped_at = None
        game.deadline, game.news_due = game.first_deadline, now
        game.bot_due = now if game.awaited_bots else None
