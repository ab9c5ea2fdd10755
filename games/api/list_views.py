from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import GenericViewSet, ViewSet

from accounts import services as accounts
from accounts.callers import user_if_any, user_of
from accounts.scopes import needs
from accounts.serializers import present_user
from core.api.operations import operation
from core.api.requests import parse
from core.api.shapes import page_of
from games.api.presenters import present_games
from games.api.serializers import KindQuery, StatusQuery
from games.api.shapes import GameShape, HeadToHeadShape, OpponentsShape
from games.models import Game
from games.services import finding


@extend_schema(tags=["games"], responses=page_of(GameShape))
class GameListViewSet(GenericViewSet[Game]):
    permission_classes = (AllowAny,)

    @extend_schema(operation_id="games_live_list", parameters=[KindQuery])
    @needs("read")
    @operation("list_live_games")
    def live(self, request: Request) -> Response:
        """Public games in progress, newest first."""
        return self._page(finding.live_games(**parse(KindQuery, request.query_params)))

    @extend_schema(operation_id="users_games_list", parameters=[StatusQuery])
    @needs("read")
    @operation("list_user_games")
    def of_player(self, request: Request, username: str) -> Response:
        """A player's public games, and those that the caller played in too. Newest first."""
        query = parse(StatusQuery, request.query_params)
        player = accounts.find(username)
        return self._page(
            finding.games_seen_of(player=player, viewer=user_if_any(request), **query)
        )

    def _page(self, games: QuerySet[Game]) -> Response:
        page = self.paginate_queryset(games) or []
        return self.get_paginated_response(present_games(page, user_if_any(self.request)))


@extend_schema(tags=["games"])
class OpponentViewSet(ViewSet):
    @extend_schema(responses=OpponentsShape)
    @needs("read")
    @operation("list_opponents")
    def recent(self, request: Request) -> Response:
        """Up to 8 people from the caller's last 50 games who can be invited, latest first."""
        people = finding.recent_opponents(user_of(request))
        return Response(OpponentsShape([present_user(user) for user in people]))

    @extend_schema(responses=HeadToHeadShape)
    @needs("read")
    @operation("get_head_to_head")
    def head_to_head(self, request: Request, username: str) -> Response:
        """How often the caller placed above, below and level with this player, ranked or not."""
        counts = finding.head_to_head(user=user_of(request), other=accounts.find(username))
        return Response(HeadToHeadShape(**counts))
