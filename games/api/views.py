from contextlib import suppress
from typing import Any, cast
from uuid import UUID

from django.http import HttpResponse, HttpResponseBase
from django.utils.translation import get_language
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.exceptions import APIException, NotFound
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import GenericViewSet, ViewSet

from accounts.authentication import BearerAuthentication
from accounts.callers import Caller, caller_of, user_if_any, user_of
from accounts.scopes import needs
from core.api.operations import operation
from core.api.requests import parse
from core.api.shapes import page_of
from core.api.streamed import streamed
from core.i18n import gettext as _
from core.live import hub
from core.live.feeds import Listener
from games.api import serializers as s
from games.api.feeds import GameFeed
from games.api.presenters import (
    lazy_analysis,
    lazy_record,
    present_entries,
    present_game,
    present_games,
    present_rules,
    render_played,
)
from games.api.refusals import FINISHED, ON_TURN, SEATED
from games.api.shapes import (
    AnalysisShape,
    CommitmentShape,
    EntryShape,
    GameShape,
    HintShape,
    PlayedShape,
    RecordShape,
    RulesListShape,
    RulesShape,
)
from games.models import Game
from games.rules import registry
from games.services import advice, mover, playing, read_marks, reading, starting


class AboutOneGame:
    kwargs: dict[str, Any]

    @property
    def game_id(self) -> UUID | None:
        return self.kwargs.get("id")


@extend_schema(tags=["games"])
class RulesViewSet(ViewSet):
    authentication_classes = ()
    permission_classes = (AllowAny,)

    def perform_authentication(self, request: Request) -> None:
        # It needs no token, so one that is not valid is no error. A valid one sets the language.
        super().perform_authentication(request)
        with suppress(APIException):
            BearerAuthentication().authenticate(request)

    @extend_schema(operation_id="rules_list", responses=RulesListShape)
    @operation("list_rules")
    def retrieve(self, request: Request) -> Response:
        """Every kind of game, with JSON Schemas of its options and actions."""
        kinds = [present_rules(rules) for rules in registry.current().values()]
        return Response(RulesListShape(kinds))

    @extend_schema(operation_id="rules_version_retrieve", responses=RulesShape)
    @operation("get_rules", {404: ["not_found"]})
    def of_version(self, request: Request, kind: str, rules_version: int) -> Response:
        """One version of a game, such as the earlier one that a game in progress began with."""
        if not registry.has(kind, rules_version):
            raise NotFound(_("This server does not have that version of that game."))
        return Response(present_rules(registry.get(kind, rules_version)))


@extend_schema(tags=["games"])
class CommitmentViewSet(ViewSet):
    @extend_schema(request=None, responses={201: CommitmentShape})
    @needs("play")
    @operation("create_commitment")
    def create(self, request: Request) -> Response:
        """Have the server commit to a secret before you choose a nonce. It can be used once."""
        return Response(CommitmentShape(starting.new_commitment(user=user_of(request))), 201)


@extend_schema(tags=["games"], responses=GameShape)
class PlayerViewSet(AboutOneGame, GenericViewSet[Game]):
    @extend_schema(parameters=[s.GameQuery])
    @needs("read")
    @operation("list_games")
    def list(self, request: Request) -> Response:
        """The caller's games, newest first."""
        games = reading.games_of(user=user_of(request), **parse(s.GameQuery, request.query_params))
        page = self.paginate_queryset(games) or []
        return self.get_paginated_response(present_games(page, user_of(request)))

    @extend_schema(request=s.NewGameSerializer, responses={201: GameShape})
    @needs("play")
    @operation("create_game", {409: ["kind_closed"], 429: ["limit_reached"]})
    def create(self, request: Request) -> Response:
        """Start a game with the caller in seat 0, alone or against bots."""
        game = starting.start_alone(
            user=user_of(request), **parse(s.NewGameSerializer, request.data)
        )
        return Response(present_game(game, user_of(request)), 201)

    @extend_schema(responses=HintShape)
    @needs("play")
    @operation(
        "get_hint",
        ON_TURN,
        {403: ["ranked_game", "tournament_game"], 422: ["no_hint"], 503: ["solving"]},
    )
    def hint(self, request: Request, id: UUID) -> Response:
        """The expert's move. 403 in a ranked or a tournament game, and 503 while it is unsolved."""
        action, value = advice.hint(game_id=id, user=user_of(request))
        return Response(HintShape(action, value))

    @extend_schema(request=None)
    @needs("play")
    @operation("resign", SEATED, {409: ["game_over", "already_out"]})
    def resign(self, request: Request, id: UUID) -> Response:
        """Withdraw from the game, below every seat that is still in."""
        game = playing.resign(game_id=id, user=user_of(request))
        return Response(present_game(game, user_of(request)))


@extend_schema(tags=["games"])
class MoveViewSet(AboutOneGame, ViewSet):
    """Under `serve` the play process makes the moves, with the same parser and answer as here.

    This view gets undos, and says what is wrong with the moves that play cannot read.
    """

    @extend_schema(request=s.MoveSerializer, responses=PlayedShape)
    @needs("play")
    @operation("make_move", ON_TURN, {409: ["stale_move"], 422: ["illegal_action"]})
    def move(self, request: Request, id: UUID) -> HttpResponse:
        """Make a move. It is on disk before the answer leaves.

        Repeating a request that has `move` gives the original entry, and changes nothing.
        Refusals: 409 `stale_move`, `game_over` and `not_your_turn`; 422 `illegal_action`.
        """
        return self._play(request, id, *s.parse_move(request.data))

    @extend_schema(request=s.UndoSerializer, responses=PlayedShape)
    @needs("play")
    @operation("undo", SEATED, {409: ["cannot_undo", "stale_move"]})
    def undo(self, request: Request, id: UUID) -> HttpResponse:
        """Take back your last step, while `you.can_undo` is true.

        It is logged as an entry and counts as a move, so with `move` it is safe to repeat.
        Refusals: 409 `cannot_undo` and `stale_move`.
        """
        return self._play(request, id, *s.parse_undo(request.data))

    def _play(self, request: Request, id: UUID, action: object, move: int | None) -> HttpResponse:
        caller = cast(Caller, caller_of(request))
        played = mover.move_one(mover.Command(id, caller, action, move))
        return HttpResponse(
            render_played(played, caller.user_id, get_language()), "application/json"
        )


@extend_schema(tags=["games"], responses=GameShape)
class WatcherViewSet(AboutOneGame, GenericViewSet[Any]):
    """What players see of their game, and spectators of one that they may watch."""

    permission_classes = (AllowAny,)

    @needs("read")
    @operation("get_game")
    def retrieve(self, request: Request, id: UUID) -> Response:
        """The game as the caller may see it."""
        user = user_if_any(request)
        return Response(present_game(read_marks.open_game(game_id=id, user=user), user))

    @extend_schema(parameters=[s.LogQuery], responses=page_of(EntryShape))
    @needs("read")
    @operation("get_log")
    def log(self, request: Request, id: UUID) -> Response:
        """Every entry, oldest first, with the events that the caller may see."""
        user = user_if_any(request)
        game = read_marks.open_game(game_id=id, user=user)
        after = parse(s.LogQuery, request.query_params)["after"]
        page = self.paginate_queryset(game.log.filter(seq__gt=after).order_by("seq")) or []
        return self.get_paginated_response(list(present_entries(page, game, user)))

    @extend_schema(
        parameters=[s.LogQuery, OpenApiParameter("Last-Event-ID", int, OpenApiParameter.HEADER)],
        responses={(200, "text/event-stream"): EntryShape},
    )
    @needs("read")
    @operation("stream_log", {409: ["past_the_end"], 429: ["limit_reached"]})
    def stream(self, request: Request, id: UUID) -> HttpResponse:
        """The log as Server-Sent Events: one entry in each, with its `seq` as the `id`.

        It starts after `Last-Event-ID` or `after`, and misses and repeats nothing. It closes after
        the game's last entry, or when its token expires or is revoked.

        **Execute** waits until then and shows nothing meanwhile. Use `curl -N` instead.
        """
        game = read_marks.open_game(game_id=id, user=user_if_any(request))
        resumed = request.headers.get("Last-Event-ID")
        after = parse(s.LogQuery, {"after": resumed} if resumed else request.query_params)["after"]
        return hub.stream(request, GameFeed(Listener.of(request), game, after))

    @extend_schema(responses=AnalysisShape)
    @needs("read")
    @operation("get_analysis", FINISHED, {422: ["no_analysis"], 503: ["solving"]})
    def analysis(self, request: Request, id: UUID) -> HttpResponseBase:
        """Luck against skill in a finished game. 422 `no_analysis` where the game is not solved."""
        game = reading.finished_game(game_id=id, user=user_if_any(request))
        return streamed(lazy_analysis(game, advice.analysing(game)))

    @extend_schema(responses=RecordShape)
    @needs("read")
    @operation("get_record", FINISHED)
    def record(self, request: Request, id: UUID) -> HttpResponseBase:
        """All of a finished game, which `verify_game` can check offline."""
        game = reading.finished_game(game_id=id, user=user_if_any(request))
        return streamed(lazy_record(game))
