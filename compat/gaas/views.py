from typing import Any
from uuid import UUID

from django.conf import settings
from django.dispatch import receiver
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers as f
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.authentication import bearer_token
from accounts.views import TOKEN_IS_OPTIONAL, SignInViewSet
from compat.gaas import lobby, services
from compat.gaas.models import MAX_ID_LENGTH, LobbyGame
from core.api.examples import example, examples
from core.api.fields import Serializer
from core.api.refusals import Unavailable
from core.api.requests import absolute_url, parse
from games.rules import registry
from games.signals import who_may_frame


class LobbyPlayerSerializer(Serializer):
    id = f.CharField(max_length=MAX_ID_LENGTH)
    nickname = f.CharField(required=False, allow_blank=True, allow_null=True)
    nickName = f.CharField(required=False, allow_blank=True, allow_null=True)


@examples(
    example(
        "A room of one",
        {"roomId": "<lobby room's id>", "players": [{"id": "<lobby player's id>"}]},
        "The lobby makes this call. It needs a server that is set up for the lobby, a room "
        "there, and that player's lobby JWT under **Authorize**.",
    )
)
class LobbyStartSerializer(Serializer):
    roomId = f.CharField(max_length=MAX_ID_LENGTH)
    players = LobbyPlayerSerializer(many=True)

    def validate_players(self, players: list[dict[str, Any]]) -> dict[str, str]:
        most = registry.get(services.KIND).seats[-1]
        nicknames = {p["id"]: p.get("nickname") or p.get("nickName") or "" for p in players}
        if not 1 <= len(players) <= most:
            raise f.ValidationError(f"A game has 1 to {most} players, not {len(players)}.")
        if len(nicknames) < len(players):
            raise f.ValidationError("A player is listed twice.")
        return nicknames


@extend_schema(tags=["GaaS lobby"], auth=TOKEN_IS_OPTIONAL)
class LobbyViewSet(SignInViewSet):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if missing := lobby.missing_settings():
            raise Unavailable(f"Set {', '.join(missing)} to serve the lobby.", "not_configured")

    @extend_schema(responses=inline_serializer("LobbyHealth", {"status": f.CharField()}))
    def health(self, request: Request) -> Response:
        """The lobby's heartbeat."""
        return Response({"status": "ok"})

    @extend_schema(
        request=LobbyStartSerializer,
        responses={201: inline_serializer("LobbyStarted", {"url": f.URLField()})},
    )
    def start(self, request: Request) -> Response:
        """Start a room's game, with a player's lobby JWT as the token. Safe to repeat."""
        caller = lobby.identify(bearer_token(request))
        body = parse(LobbyStartSerializer, request.data)
        game = services.start(caller=caller, room_id=body["roomId"], nicknames=body["players"])
        return Response({"url": absolute_url(request, f"/games/{game.pk}")}, 201)

    @extend_schema(
        request=None, responses=inline_serializer("LobbyToken", {"access": f.CharField()})
    )
    def token(self, request: Request, id: UUID) -> Response:
        """Trade a lobby JWT for a token that opens this one game in /api/v1."""
        caller = lobby.identify(bearer_token(request))
        return Response({"access": services.token_for(caller=caller, game_id=id)})


@receiver(who_may_frame)
def lobby_origin(game_id: UUID, **_: object) -> str | None:
    started_there = not lobby.missing_settings() and LobbyGame.objects.filter(pk=game_id).exists()
    return settings.GAAS_ORIGIN if started_there else None
