import secrets
from collections.abc import Mapping
from datetime import timedelta
from uuid import UUID, uuid5

from django.contrib.auth.hashers import make_password
from django.db import transaction
from rest_framework.exceptions import NotFound, PermissionDenied

from accounts import names, reserved, tokens
from accounts import services as accounts
from accounts.models import User
from compat.gaas import end_calls
from compat.gaas.lobby import LobbyCaller
from compat.gaas.models import HeldToken, LobbyGame, Room
from games.models import Game, Origin
from games.rules import registry
from games.services import read_marks, starting

KIND = "cucumbers"
TURN_SECONDS = 120
SOLO_OPPONENTS = ("easy",) * 3
TOKEN_LIFETIME = timedelta(hours=6)
USER_ID_NAMESPACE = UUID("3f0d6c1e-5b7a-4c39-9e52-8a41d7b2c6f4")


def user_id(player_id: str) -> UUID:
    """Our user id for a lobby player. It is derived, so that racing starts agree on it."""
    return uuid5(USER_ID_NAMESPACE, player_id)


@transaction.atomic
def start(*, caller: LobbyCaller, room_id: str, nicknames: Mapping[str, str]) -> Game:
    """Starts the room's game.

    Repeating a start gives the same game. `nicknames` is by player id, in seat order.
    """
    if caller.player_id not in nicknames:
        raise PermissionDenied("You are not one of this room's players.")
    users = _lock_users(nicknames)
    host, ids = next(u for u in users if u.pk == user_id(caller.player_id)), {u.pk for u in users}
    room, _ = Room.objects.select_for_update().get_or_create(pk=room_id)

    end_calls.hold_calls(room)
    for earlier in room.games.filter(end_call=LobbyGame.EndCall.NOT_DUE).select_related("game"):
        if {place.user for place in earlier.game.places if place.user} == ids:
            _keep_token(earlier.pk, host, caller)
            return earlier.game

    starting.require_room_for_a_game(host)
    rules, bots = registry.get(KIND), SOLO_OPPONENTS if len(users) == 1 else ()
    sitters = [starting.Sitter(user, chose=user == host) for user in users]
    game = starting.start(
        rules=rules,
        options=rules.options(),
        sitters=[*sitters, *(starting.Sitter(bot=level) for level in bots)],
        turn_seconds=TURN_SECONDS,
        origin=Origin.LOBBY,
    )
    LobbyGame.objects.create(game=game, room=room)
    _keep_token(game.pk, host, caller)
    return game


@transaction.atomic
def token_for(*, caller: LobbyCaller, game_id: UUID) -> str:
    """An access token of ours that opens this one game."""
    if not (lobby_game := LobbyGame.objects.filter(pk=game_id).first()):
        raise NotFound("The lobby started no such game.")
    user = User.objects.filter(
        pk=user_id(caller.player_id), seats__game=game_id, is_active=True
    ).first()
    if user is None:
        raise PermissionDenied("You have no seat in this game.")
    Room.objects.select_for_update().get(pk=lobby_game.room_id)
    read_marks.open_game(game_id=game_id, user=user)
    end_calls.cancel_earlier_calls(lobby_game, user)
    _keep_token(game_id, user, caller)
    token = tokens.issue(tokens.AccessToken, user, game=str(game_id))
    token.set_exp(lifetime=TOKEN_LIFETIME)
    return str(token)


def _keep_token(game_id: UUID, user: User, caller: LobbyCaller) -> None:
    unsettled = LobbyGame.objects.filter(pk=game_id, end_call__in=end_calls.UNSETTLED)
    if lobby_game := unsettled.select_for_update().first():
        HeldToken.objects.update_or_create(
            lobby_game=lobby_game, user=user, defaults={"jwt": caller.jwt}
        )


def _lock_users(nicknames: Mapping[str, str]) -> list[User]:
    """Finds or creates the players' users, and locks them.

    Each takes their nickname, unless they are in a live game.
    """
    shown = {
        user_id(player_id): _display_name(nickname) for player_id, nickname in nicknames.items()
    }
    for pk in sorted(shown):
        fresh = {"username": f"lobby-{secrets.token_hex(6)}", "kind": User.Kind.LOBBY}
        User.objects.get_or_create(pk=pk, defaults={**fresh, "password": make_password(None)})
    users = {user.pk: user for user in accounts.lock(shown)}
    for user in users.values():
        if not user.is_active:
            raise PermissionDenied(f"{user.shown_name} may not play on this server.")
        if not user.seats.filter(live=True).exists():
            user.display_name = shown[user.pk]
            user.save(update_fields=["display_name"])
    return [users[pk] for pk in shown]


def _display_name(nickname: str) -> str:
    """Makes a valid display name of any nickname, so that none keeps a room from starting."""
    one_line = "".join(filter(names.is_display_character, " ".join(nickname.split())))
    short = one_line[: names.MAX_DISPLAY_NAME_LENGTH]
    return "Player" if names.is_blank(short) or reserved.is_reserved(short) else short
