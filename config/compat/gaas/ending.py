"""Tells the lobby that a game is over. The worker makes the call, outside any transaction."""

import logging
from datetime import datetime, timedelta
from urllib.parse import quote
from uuid import UUID

from django.db import transaction
from django.db.models import F, QuerySet
from django.dispatch import receiver
from django.utils import timezone

from accounts import outside
from config.compat.gaas import lobby
from config.compat.gaas.models import HeldToken, LobbyGame
from games.models import Game
from games.signals import game_finished

logger = logging.getLogger(__name__)

EndCall = LobbyGame.EndCall
UNSETTLED = (EndCall.NOT_DUE, EndCall.DUE)
# The lobby removes the frame as soon as it is told.
RESULT_ON_SCREEN = timedelta(seconds=10)
FIRST_RETRY = timedelta(seconds=5)
MOST_ATTEMPTS = 14
CLAIM = timedelta(seconds=outside.SECONDS + 2)
NOTHING_LEFT_TO_DO = ("G006", "R001")


@receiver(game_finished)
def schedule(game: Game, **_: object) -> None:
    playing = LobbyGame.objects.filter(pk=game.pk, end_call=EndCall.NOT_DUE)
    playing.update(end_call=EndCall.DUE, due_at=timezone.now() + RESULT_ON_SCREEN)


def due(limit: int) -> list[UUID]:
    if lobby.missing_settings():
        return []
    return list(_due_now().order_by("due_at").values_list("pk", flat=True)[:limit])


def make_call(game_id: UUID) -> None:
    claimed = _due_now().filter(pk=game_id)
    if not claimed.update(due_at=timezone.now() + CLAIM, attempts=F("attempts") + 1):
        return
    lobby_game = LobbyGame.objects.get(pk=game_id)
    try:
        accepted = _try_each_token(lobby_game)
    except outside.Unreachable as trouble:
        error = f"The lobby could not be told: {trouble}."
        if lobby_game.attempts >= MOST_ATTEMPTS:
            settle(game_id, EndCall.FAILED, error)
        else:
            postpone(game_id, timezone.now() + FIRST_RETRY * 2 ** (lobby_game.attempts - 1), error)
    else:
        error = "" if accepted else "The lobby refused every player's token."
        settle(game_id, EndCall.MADE if accepted else EndCall.FAILED, error)


def postpone(game_id: UUID, until: datetime, error: str = "") -> None:
    LobbyGame.objects.filter(pk=game_id, end_call=EndCall.DUE).update(
        due_at=until, last_error=error
    )


@transaction.atomic
def settle(game_id: UUID, outcome: str, error: str = "") -> None:
    unsettled = LobbyGame.objects.filter(pk=game_id, end_call__in=UNSETTLED)
    if unsettled.update(end_call=outcome, due_at=None, last_error=error) and error:
        logger.error("The end call for game %s failed. %s", game_id, error)
    HeldToken.objects.filter(lobby_game=game_id).delete()


def _due_now() -> QuerySet[LobbyGame]:
    return LobbyGame.objects.filter(end_call=EndCall.DUE, due_at__lte=timezone.now())


def _try_each_token(lobby_game: LobbyGame) -> bool:
    path, until = f"/rooms/{quote(lobby_game.room_id, safe='')}:endGame", outside.deadline()
    for held in lobby_game.tokens.order_by("pk"):
        answer = lobby.call("POST", path, held.jwt, until=until, content=b"")
        code = answer.field("errorCode")
        if answer.status in (200, 204) or code in NOTHING_LEFT_TO_DO:
            return True
        if answer.status != 401 and code != "P005":
            raise outside.Unreachable(f"it answered {answer.status}")
    return False
