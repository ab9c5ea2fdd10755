"""Deadlines. Servers record a pulse each second, so that downtime can be added to them."""

from datetime import datetime, timedelta
from uuid import UUID

import msgspec
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from games import overruns
from games.models import Game, Pulse
from games.services import holds, no_shows, playing

BEAT = timedelta(seconds=1)

_last_beat: datetime | None = None
"""This process's last beat. The pulse cannot tell a clock set back from another's fast one."""


def beat(*, starting: bool = False) -> None:
    """Records that a server is up, and gives every live game back the time that none was.

    A clock that was set forward looks like an outage, and is made up for in the same way.
    """
    global _last_beat
    with transaction.atomic():
        pulse, _ = Pulse.objects.select_for_update().get_or_create(pk=Pulse.SERVER)
        now = timezone.now()
        gap = now - pulse.at
        if gap > BEAT * (1.2 if starting else 2):
            Game.objects.filter(status=Game.Status.ACTIVE).update(
                paused=F("paused") + gap.total_seconds(), deadline=F("deadline") + gap
            )
            _bring_back_waits(Game.objects.filter(updated_at__gt=pulse.at + BEAT * 3), now)
        elif gap < -BEAT * 3 and (starting or now < (_last_beat or now)):
            _bring_back_waits(Game.objects.all(), now, -gap.total_seconds())
            Game.objects.filter(bot_due__gt=now).update(bot_due=now)
            Game.objects.filter(news_due__gt=now).update(news_due=now)
            pulse.at = now
        pulse.at = max(now, pulse.at)
        pulse.save()
    _last_beat = now


def _bring_back_waits(games: QuerySet[Game], now: datetime, seconds: float = 0) -> None:
    """Corrects the waits that seem to begin in the future.

    Any other may have begun since the clock was set, so moving it could time its player out.
    """
    for game in games.filter(deadline__isnull=False).select_for_update(no_key=True).iterator():
        for place in game.places:
            if place.since and place.since > game.clock(now):
                place.since = min(place.since - seconds, game.clock(now))
        # A change of `paused` is what makes servers drop their copies of the game.
        game.paused += 0.001
        Game.objects.filter(pk=game.pk).update(
            stored_places=msgspec.to_builtins(game.places),
            paused=game.paused,
            deadline=game.first_deadline,
        )


def worker_beat() -> None:
    Pulse.objects.update_or_create(pk=Pulse.WORKER, defaults={"at": timezone.now()})


def overdue(limit: int) -> list[UUID]:
    due = Game.objects.filter(deadline__lte=Pulse.last_playable_moment()).order_by("deadline")
    return list(due.values_list("pk", flat=True)[:limit])


def enforce(game_id: UUID) -> None:
    """Withdraws the seats that ran out first. A row that somebody else holds is left for now."""
    now = Pulse.last_playable_moment()
    with transaction.atomic():
        due = Game.objects.filter(pk=game_id, deadline__lte=now)
        game = due.select_for_update(no_key=True, skip_locked=True).first()
        if game is None:
            return
        if until := overruns.aside_until(game_id):
            due.update(deadline=until)
            return
        if not game.checked:
            holds.store_verdict(game)
        first = game.first_deadline
        # Read again under the lock, in case the clock was set back meanwhile.
        if first and first <= Pulse.last_playable_moment():
            late = [seat for seat in game.match.awaited if game.deadline_of(seat) == first]
            if no_shows.note(game, late):
                playing.withdraw(game, late, "timed_out")
        else:
            due.update(deadline=first)


def idle_seats(game: Game, idle: timedelta) -> list[int]:
    """The seats awaited longest in a game with no clock, once that wait has reached `idle`."""
    if not game.available:
        return []
    waits = {seat: p.since for seat, p in enumerate(game.places) if p.since and not p.bot}
    first = min(waits.values(), default=None)
    now = game.clock(Pulse.last_playable_moment())
    late = first is not None and now - first >= idle.total_seconds()
    return [seat for seat, since in waits.items() if late and since == first]


def time_out_idle(game_id: UUID, idle: timedelta) -> None:
    with playing.locked(game_id) as game:
        while seats := idle_seats(game, idle):
            playing.withdraw(game, seats, "timed_out")


def postpone(game_id: UUID, until: datetime) -> None:
    """Changes only when the worker next looks. The seats' own deadlines stay."""
    Game.objects.filter(pk=game_id, deadline__isnull=False).update(deadline=until)
