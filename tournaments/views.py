from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.http import HttpResponse, HttpResponseBase
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import NotAuthenticated
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import GenericViewSet

from accounts import names
from accounts.callers import caller_of, user_if_any, user_of
from accounts.scopes import needs, require
from accounts.serializers import UserShape, present_user
from core.api.operations import operation
from core.api.requests import absolute_url, parse
from core.api.shapes import page_of
from core.api.streamed import streamed
from notifications import alerts
from tournaments import presenters, record_shapes, results, services, spreadsheet
from tournaments import serializers as s
from tournaments.models import Tournament
from tournaments.shapes import PairingShape, StandingShape, TournamentShape

CLOSED = {409: ["tournament_closed"]}
ORGANISER = {403: ["not_the_organiser"]}
FOR_THE_ORGANISER = ("removed", "records")
"""The only reads that need a token."""


def answer(request: Request, tournament: Tournament, status: int = 200) -> Response:
    [shown] = present(request, [tournament])
    return Response(shown, status)


def present(request: Request, tournaments: Sequence[Tournament]) -> list[TournamentShape]:
    site = absolute_url(request, "")
    return presenters.present_tournaments(tournaments, user_if_any(request), site)


@extend_schema(tags=["tournaments"], responses=TournamentShape)
class TournamentViewSet(GenericViewSet[Any]):
    def get_permissions(self) -> Any:
        public = self.request.method in ("GET", "HEAD") and self.action not in FOR_THE_ORGANISER
        return [AllowAny()] if public else super().get_permissions()

    @extend_schema(parameters=[s.TournamentQuery])
    @needs("read")
    @operation("list_tournaments", {401: ["not_authenticated"]})
    def list(self, request: Request) -> Response:
        """Tournaments, newest first. Only `box=mine` needs a token."""
        box, user = parse(s.TournamentQuery, request.query_params)["box"], user_if_any(request)
        if box == "mine" and not user:
            raise NotAuthenticated
        page = self.paginate_queryset(services.listed(user=user, box=box)) or []
        return self.get_paginated_response(present(request, page))

    @extend_schema(request=s.NewTournamentSerializer, responses={201: TournamentShape})
    @operation(
        "create_tournament",
        {403: ["full_users_only"], 409: ["kind_closed"], 429: ["limit_reached"]},
    )
    def create(self, request: Request) -> Response:
        """Organise a tournament, and share its `url`. The organiser need not play."""
        terms = parse(s.NewTournamentSerializer, request.data)
        return answer(request, services.create(organiser=user_of(request), **terms), 201)

    @needs("read")
    @operation("get_tournament")
    def retrieve(self, request: Request, id: UUID) -> Response:
        """One tournament. Anyone who has its id may look."""
        tournament = services.find(id)
        alerts.tournament_seen(id, user_if_any(request))
        return answer(request, tournament)

    @extend_schema(responses={204: None})
    @operation("cancel_tournament", ORGANISER, CLOSED)
    def destroy(self, request: Request, id: UUID) -> Response:
        """The organiser cancels. Games that have started are played out."""
        services.cancel(tournament_id=id, user=user_of(request))
        return Response(status=204)

    @extend_schema(request=s.JoinSerializer)
    @needs("play")
    @operation(
        "join_tournament",
        CLOSED,
        {
            403: ["blocked", "ranked_game", "removed"],
            409: ["tournament_full"],
            429: ["limit_reached"],
        },
    )
    def join(self, request: Request, id: UUID) -> Response:
        """Enter. It is safe to repeat, and the first `nonce` stands for all your games.

        A Swiss takes latecomers while no more than half of its rounds have been paired.
        """
        body = parse(s.JoinSerializer, request.data)
        return answer(request, services.join(tournament_id=id, user=user_of(request), **body))

    @extend_schema(request=s.LeaveSerializer)
    @needs("play")
    @operation("leave_tournament", ORGANISER, CLOSED, {503: ["kind_unavailable"]})
    def leave(self, request: Request, id: UUID) -> Response:
        """Withdraw, which resigns your live game. Earlier results stand.

        With `username`, the organiser removes that player, whose live game is played out.
        """
        user, name = user_of(request), parse(s.LeaveSerializer, request.data).get("username")
        if name is None or names.fold(name) == user.username_key:
            return answer(request, services.leave(tournament_id=id, user=user))
        if (caller := caller_of(request)) and caller.scope:
            require(caller.scope, None)
        return answer(request, services.remove(tournament_id=id, user=user, username=name))

    @extend_schema(request=s.ReadmitSerializer)
    @operation("readmit_to_tournament", ORGANISER, CLOSED)
    def readmit(self, request: Request, id: UUID) -> Response:
        """The organiser lets a removed player back. It is safe to repeat.

        Before the start, the player can then join again. After it, they simply play on.
        """
        body = parse(s.ReadmitSerializer, request.data)
        return answer(request, services.readmit(tournament_id=id, user=user_of(request), **body))

    @extend_schema(responses=page_of(UserShape))
    @operation("list_removed_players", ORGANISER)
    def removed(self, request: Request, id: UUID) -> Response:
        """For the organiser: the players whom they have removed, the latest first."""
        page = self.paginate_queryset(services.removed(tournament_id=id, user=user_of(request)))
        return self.get_paginated_response([present_user(each.user) for each in page or []])

    @extend_schema(request=None)
    @operation(
        "start_tournament",
        ORGANISER,
        CLOSED,
        {409: ["too_few_players", "too_early"], 503: ["kind_unavailable"]},
    )
    def start(self, request: Request, id: UUID) -> Response:
        """The organiser starts the first round, and with `pause` each later one too."""
        return answer(request, services.start(tournament_id=id, user=user_of(request)))

    @extend_schema(parameters=[s.PlayerQuery], responses=page_of(StandingShape))
    @needs("read")
    @operation("list_standings")
    def standings(self, request: Request, id: UUID) -> Response:
        """Every player, best first. Before the start they are in the order of joining."""
        tournament = services.find(id)
        rows: Any = services.standings(tournament)
        if player := parse(s.PlayerQuery, request.query_params).get("player"):
            own = set(tournament.entrants.filter(user=player).values_list("pk", flat=True))
            rows = [standing for standing in rows if standing.player in own]
        page = services.with_entrants(self.paginate_queryset(rows) or [])
        return self.get_paginated_response([presenters.present_standing(*row) for row in page])

    @extend_schema(parameters=[s.RoundQuery], responses=page_of(PairingShape))
    @needs("read")
    @operation("list_pairings")
    def pairings(self, request: Request, id: UUID) -> Response:
        """Who meets whom, by round and table."""
        asked = parse(s.RoundQuery, request.query_params)
        player = asked.pop("player", None)
        tournament = services.find(id)
        found = tournament.pairings.filter(**asked).order_by("round", "table")
        if player:
            found = results.of_player(tournament, player, found)
        page = self.paginate_queryset(found) or []
        return self.get_paginated_response(presenters.present_pairings(tournament, page))

    @extend_schema(responses={(200, "text/csv"): str})
    @needs("read")
    @operation("get_standings_csv")
    def csv(self, request: Request, id: UUID) -> HttpResponse:
        """The standings, for a spreadsheet."""
        tournament = services.find(id)
        name = f"{slugify(tournament.name, allow_unicode=True) or 'standings'}.csv"
        return HttpResponse(
            spreadsheet.standings_csv(tournament),
            content_type="text/csv; charset=utf-8",
            headers={"Content-Disposition": content_disposition_header(True, name)},
        )

    @extend_schema(responses=record_shapes.TournamentRecordShape)
    @needs("read")
    @operation("get_tournament_record", {409: ["tournament_not_over"]})
    def record(self, request: Request, id: UUID) -> HttpResponseBase:
        """All that `verify_game` needs to check a tournament's dice, once it is over."""
        return streamed(record_shapes.lazy_record(services.find(id), absolute_url(request, "")))

    @extend_schema(responses=record_shapes.TournamentRecordsShape)
    @needs("read")
    @operation("get_tournament_records", ORGANISER, {409: ["tournament_not_over"]})
    def records(self, request: Request, id: UUID) -> HttpResponseBase:
        """For the organiser: the record with those of all its games, which `verify_game` takes."""
        tournament = services.organised(tournament_id=id, user=user_of(request))
        return streamed(record_shapes.lazy_records(tournament, absolute_url(request, "")))
