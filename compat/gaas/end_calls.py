"""Tells the lobby that a game is over. The call goes through the outbox.

It names only a room, and ends whatever is played there. The lobby may also refuse a start after we
have made its game, so only a game that a player has opened is known to be the room's.
"""

from datetime import timedelta
from itertools import filterfalse
from urllib.parse import quote
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import receiver
from django.utils import timezone

from accounts.models import User
from compat.gaas import lobby
from compat.gaas.models import END_CALLS, HeldToken, LobbyGame, Room
from core.outbound import http_client
from core.outbound.models import Delivery
from core.outbound.outbox import Channel, Refused
from games.models import Game
from games.signals import game_finished

EndCall = LobbyGame.EndCall
UNSETTLED = (EndCall.NOT_DUE, EndCall.DUE)
# The lobby removes the frame as soon as it is told.
RESULT_ON_SCREEN = timedelta(seconds=10)
TIME_TO_OPEN = timedelta(seconds=30)
MAX_ATTEMPTS = 14
CLAIM = timedelta(seconds=http_client.SECONDS + 2)
ALREADY_ENDED_CODES = ("G006", "R001")


@receiver(game_finished)
def schedule(game: Game, **_: object) -> None:
    if LobbyGame.objects.filter(pk=game.pk, end_call=EndCall.NOT_DUE).update(end_call=EndCall.DUE):
        CHANNEL.put(game.pk, after=RESULT_ON_SCREEN)


def hold_calls(room: Room) -> None:
    """Delays the room's end calls, to give players time to open the game that is starting."""
    until = timezone.now() + TIME_TO_OPEN
    for key in room.games.filter(end_call=EndCall.DUE).values_list("pk", flat=True):
        CHANNEL.about(key).filter(due_at__lt=until).update(due_at=until)


def cancel_earlier_calls(opened: LobbyGame, player: User) -> None:
    if opened.game.over:
        return
    for earlier in _other_games_in_room(opened).filter(game__created_at__lt=opened.game.created_at):
        # Anybody can name any room, so a stranger must not take a live game's call away.
        if earlier.game.over or earlier.game.seats_of(player):
            settle(earlier.pk, EndCall.CANCELLED)


@transaction.atomic
def settle(game_id: UUID, outcome: str, error: str = "") -> None:
    CHANNEL.about(game_id).delete()
    unsettled = LobbyGame.objects.filter(pk=game_id, end_call__in=UNSETTLED)
    unsettled.update(end_call=outcome, last_error=error)
    HeldToken.objects.filter(lobby_game=game_id).delete()


def _tell_the_lobby(call: Delivery) -> None:
    lobby_game = LobbyGame.objects.get(pk=UUID(call.key))
    in_play = list(_other_games_in_room(lobby_game).filter(end_call=EndCall.NOT_DUE))
    if in_play and not _was_opened(lobby_game):
        return settle(lobby_game.pk, EndCall.CANCELLED)
    lobby_game.attempts = call.attempts
    lobby_game.save(update_fields=["attempts"])
    try:
        accepted = _try_each_token(lobby_game)
    except http_client.Unreachable as trouble:
        raise http_client.Unreachable(f"The lobby could not be told: {trouble}.") from None
    if not accepted:
        raise Refused("The lobby refused every player's token.")
    # The room is free now, and their calls could end somebody else's game in it.
    for unseen in filterfalse(_was_opened, in_play):
        settle(unseen.pk, EndCall.CANCELLED)
    return settle(lobby_game.pk, EndCall.MADE)


def _other_games_in_room(of: LobbyGame) -> QuerySet[LobbyGame]:
    others = LobbyGame.objects.filter(room=of.room_id, end_call__in=UNSETTLED).exclude(pk=of.pk)
    return others.select_related("game")


def _was_opened(lobby_game: LobbyGame) -> bool:
    return lobby_game.game.seats.exclude(seen=None).exists()


def _note_failure(call: Delivery) -> None:
    if call.due_at:
        LobbyGame.objects.filter(pk=UUID(call.key)).update(last_error=call.last_error)
    else:
        settle(UUID(call.key), EndCall.FAILED, call.last_error)


def _try_each_token(lobby_game: LobbyGame) -> bool:
    path, until = f"/rooms/{quote(lobby_game.room_id, safe='')}:endGame", http_client.deadline()
    for held in lobby_game.tokens.order_by("pk"):
        answer = lobby.call("POST", path, held.jwt, until=until, content=b"")
        code = answer.field("errorCode")
        if answer.status in (200, 204) or code in ALREADY_ENDED_CODES:
            return True
        if answer.status != 401 and code != "P005":
            raise http_client.Unreachable(f"it answered {answer.status}")
    return False


CHANNEL = Channel(
    END_CALLS,
    _tell_the_lobby,
    MAX_ATTEMPTS,
    CLAIM,
    failed=_note_failure,
    enabled=lambda: not lobby.missing_settings(),
)
