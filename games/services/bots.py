"""The worker's side of bots: finding one that is due, and making its move."""

from datetime import datetime, timedelta
from uuid import UUID

import numpy as np
from django.utils import timezone

from games.bots import roster
from games.bots.interface import Situation
from games.bots.tables import NotReady
from games.models import Game
from games.services import advice, playing

CLAIM = timedelta(seconds=0.8)


def due(limit: int) -> list[UUID]:
    games = Game.objects.filter(bot_due__lte=timezone.now()).order_by("bot_due")
    return list(games.values_list("pk", flat=True)[:limit])


def move(game_id: UUID) -> bool:
    """Thinks without the lock, so that the game's other players never wait for a bot."""
    now = timezone.now()
    # The claim lapses by itself if this worker dies, or has no table yet.
    if not Game.objects.filter(pk=game_id, bot_due__lte=now).update(bot_due=now + CLAIM):
        return False
    seen = Game.objects.get(pk=game_id)
    seat = min(seen.awaited_bots, key=seen.moves_by, default=None)
    if seat is None:
        return False
    situation, level = Situation.of(seen.match, seen.parsed_options, seat), seen.places[seat].bot
    try:
        action = roster.choose(
            seen.kind, level or "", situation, advice.tables(), np.random.default_rng()
        )
    except NotReady:
        return False
    with playing.locked(game_id) as game:
        if seat in game.awaited_bots and game.moves_by(seat) == seen.moves_by(seat):
            playing.make_move(game, seat, action)
    return True


def postpone(game_id: UUID, until: datetime) -> None:
    Game.objects.filter(pk=game_id, bot_due__isnull=False).update(bot_due=until)
