from collections.abc import Callable
from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import GenericViewSet

from accounts.callers import user_of
from accounts.scopes import needs
from accounts.serializers import CLAIMING
from chat import serializers as s
from chat import services
from chat.access import Shown
from core.api.examples import example
from core.api.operations import ViewT, operation
from core.api.pagination import KeysetPagination
from core.api.requests import parse
from core.api.shapes import page_of
from games.api.serializers import STARTING
from games.models import Game
from games.services import reading
from tournaments import services as tournaments
from tournaments.models import Tournament

NO_CHAT = {403: ["no_chat"]}
NO_VOICE = {403: ["chat_off", "phrases_only", "muted"]}

# The calls that /api/docs says to send before each example.
IN_A_GAME = [STARTING]
IN_A_TOURNAMENT = [CLAIMING, "POST /api/v1/tournaments"]

reads = extend_schema(parameters=[s.ChatQuery], responses=page_of(s.ChatMessageShape))


def writes(after: list[str]) -> Callable[[ViewT], ViewT]:
    text = {"text": "Shall we play again on Friday?", "key": "friday"}
    offered = [
        example("A phrase", {"phrase": "good_luck"}, after=after),
        example("Free text", text, after=after),
    ]
    return extend_schema(
        request=s.NewChatMessageSerializer, responses={201: s.ChatMessageShape}, examples=offered
    )


def marks(after: list[str]) -> Callable[[ViewT], ViewT]:
    offered = [example("Read up to the first message", {"seen": 1}, after=after)]
    return extend_schema(request=s.ChatMarkSerializer, examples=offered)


def list_messages(request: Request, about: Game | Tournament) -> Response:
    pages = KeysetPagination()
    limit, position = pages.asked(request, request.path)
    after = position or parse(s.ChatQuery, request.query_params)["after"]
    found = services.read(about=about, user=user_of(request), after=after, limit=limit + 1)
    if len(found) > limit:
        pages.link(request, request.path, found[limit - 1].message.seq)
    return pages.get_paginated_response([s.present_message(shown) for shown in found[:limit]])


def send_message(request: Request, about: Game | Tournament) -> Response:
    body = parse(s.NewChatMessageSerializer, request.data)
    message = services.post(about=about, user=user_of(request), **body)
    return Response(s.present_message(Shown(message)), 201)


def show_state(request: Request, about: Game | Tournament) -> Response:
    state = services.state(about=about, user=user_of(request))
    return Response(s.ChatStateShape(**state._asdict()))


def update_state(request: Request, about: Game | Tournament) -> Response:
    services.mark(about=about, user=user_of(request), **parse(s.ChatMarkSerializer, request.data))
    return show_state(request, about)


@extend_schema(tags=["chat"], responses=s.ChatStateShape)
class GameChatViewSet(GenericViewSet[Any]):
    @property
    def game_id(self) -> UUID | None:
        """Lets in a lobby's token, which then learns that its game has no chat."""
        return self.kwargs.get("id")

    @writes(IN_A_GAME)
    @needs("play")
    @operation("send_game_message", NO_CHAT, NO_VOICE)
    def create(self, request: Request, id: UUID) -> Response:
        """Say something to the game's other players, during it or after."""
        return send_message(request, self._game(request, id))

    @reads
    @needs("read")
    @operation("list_game_messages", NO_CHAT)
    def messages(self, request: Request, id: UUID) -> Response:
        """What the players have said, oldest first. Spectators cannot read it."""
        return list_messages(request, self._game(request, id))

    @needs("read")
    @operation("get_game_chat")
    def retrieve(self, request: Request, id: UUID) -> Response:
        """Whether you can chat in this game, and how far you have read."""
        return show_state(request, self._game(request, id))

    @marks(IN_A_GAME)
    @needs("play")
    @operation("update_game_chat", NO_CHAT)
    def partial_update(self, request: Request, id: UUID) -> Response:
        """Mark messages as read, or allow free text from the strangers of a quick match."""
        return update_state(request, self._game(request, id))

    def _game(self, request: Request, id: UUID) -> Game:
        return reading.visible_game(game_id=id, user=user_of(request))


@extend_schema(tags=["chat"], responses=s.ChatStateShape)
class TournamentChatViewSet(GenericViewSet[Any]):
    @writes(IN_A_TOURNAMENT)
    @needs("play")
    @operation("send_tournament_message", NO_CHAT, NO_VOICE)
    def create(self, request: Request, id: UUID) -> Response:
        """Say something to the tournament's entrants and organiser."""
        return send_message(request, tournaments.find(id))

    @reads
    @needs("read")
    @operation("list_tournament_messages", NO_CHAT)
    def messages(self, request: Request, id: UUID) -> Response:
        """What the entrants and the organiser have said, oldest first. Nobody else can read it."""
        return list_messages(request, tournaments.find(id))

    @needs("read")
    @operation("get_tournament_chat")
    def retrieve(self, request: Request, id: UUID) -> Response:
        """Whether you can chat in this tournament, and how far you have read."""
        return show_state(request, tournaments.find(id))

    @marks(IN_A_TOURNAMENT)
    @needs("play")
    @operation("update_tournament_chat", NO_CHAT)
    def partial_update(self, request: Request, id: UUID) -> Response:
        """Mark messages as read."""
        return update_state(request, tournaments.find(id))


@extend_schema(tags=["chat"], responses=page_of(s.UnreadChatShape))
class UnreadViewSet(GenericViewSet[Any]):
    @needs("read")
    @operation("list_unread_chats")
    def unread(self, request: Request) -> Response:
        """Your conversations that have unread messages: the newest 100, newest first."""
        found: Any = services.unread(user=user_of(request))
        page = self.paginate_queryset(found) or []
        return self.get_paginated_response([s.present_unread(row) for row in page])
