from uuid import UUID

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.exceptions import NotAuthenticated, NotFound, ValidationError
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import GenericViewSet

from accounts import services as accounts
from accounts.callers import user_if_any
from accounts.scopes import needs
from core.api.operations import operation
from core.api.pagination import KeysetPagination
from core.api.requests import parse
from core.i18n import gettext as _
from games.rules import registry
from games.services import reading
from games.translations import name_of
from leaderboard import paging
from leaderboard import serializers as s
from leaderboard.models import Standing
from leaderboard.services import Board

PAGING = [OpenApiParameter("limit", int), OpenApiParameter("cursor", str)]


@extend_schema(tags=["leaderboards"])
class LeaderboardViewSet(GenericViewSet[Standing]):
    permission_classes = (AllowAny,)

    @extend_schema(parameters=[s.BoardQuery, *PAGING], responses=s.BoardShape)
    @needs("read")
    @operation("get_leaderboard", {401: ["not_authenticated"]})
    def board(self, request: Request, kind: str) -> Response:
        """The best players of a kind, by ranked games only. Ties share a rank: 1, 1, 3."""
        try:
            rules = registry.get(kind)
        except registry.UnknownGame as error:
            raise NotFound(str(error)) from None
        query, user = parse(s.BoardQuery, request.query_params), user_if_any(request)
        board = Board.current(kind, query["by"], query["period"])
        if board.by == "high_score" and not rules.high_scores:
            refusal = _("In {game} a higher score is not better.", game=name_of(kind))
            raise ValidationError({"by": refusal})
        pages, name = KeysetPagination(), f"{kind} by {board.by}"
        if query.get("among"):
            if user is None:
                raise NotAuthenticated
            board, name = board.among_friends_of(user), f"{name} among friends of {user.pk}"
        limit, position = pages.asked(request, name)
        rows, following = paging.read(board, limit, position and paging.Position(*position))
        if following:
            pages.link(request, name, following)
        own = board.row_of(user) if user else None
        results = [s.present_row(row) for row in rows]
        return Response(s.BoardShape(results, pages.next, s.present_row(own) if own else None))

    @extend_schema(responses=s.RatingChangesShape)
    @needs("read")
    @operation("get_ratings")
    def ratings(self, request: Request, id: UUID) -> Response:
        """What a game did to each seat's rating. Empty unless it is ranked and over.

        A no-show who was left out of the rating has no row.
        """
        game = reading.visible_game(game_id=id, user=user_if_any(request))
        changes = [
            s.RatingChangeShape(result.seat, result.rating_before, result.rating_after)
            for result in game.results.order_by("seat")
        ]
        return Response(s.RatingChangesShape(changes))

    @extend_schema(responses=s.StatsShape)
    @needs("read")
    @operation("get_stats")
    def stats(self, request: Request, username: str) -> Response:
        """A player's ranked games, by kind."""
        return Response(s.present_stats(accounts.find(username)))
