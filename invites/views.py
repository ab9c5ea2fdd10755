from collections.abc import Sequence
from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import GenericViewSet

from accounts.callers import user_if_any, user_of
from accounts.scopes import needs
from core.api.operations import operation
from core.api.requests import absolute_url, parse
from core.api.unknown_fields import refuse_unknown
from core.i18n import translatable
from games.api.refusals import FINISHED, SEATED
from games.api.serializers import RulesChoice
from games.api.shapes import RankingShape
from games.ranking import present_ranking
from invites import matchmaker, ranking, services
from invites import serializers as s
from invites.models import Invite

SITTING = {
    403: ["blocked", "ranked_game"],
    404: ["not_found"],
    409: ["table_full", "invite_closed"],
    429: ["limit_reached"],
    503: ["kind_unavailable"],
}
NOT_IN_A_REMATCH = translatable("There is no such field in a rematch.")
LEAVING = {409: ["not_seated", "invite_closed"]}


def present(invite: Invite, request: Request) -> s.InviteShape:
    return s.present_invite(invite, absolute_url(request, ""))


@extend_schema(tags=["invites"], responses=s.InviteShape)
class InviteViewSet(GenericViewSet[Invite]):
    def get_permissions(self) -> Sequence[Any]:
        if self.action == "preview":
            return [AllowAny()]
        # An open table can be seen before signing in.
        public = self.action == "retrieve" or self.request.query_params.get("box") == "open"
        anybody = public and self.request.method == "GET"
        return [AllowAny()] if anybody else super().get_permissions()

    @extend_schema(parameters=[s.InviteQuery])
    @needs("read")
    @operation("list_invites")
    def list(self, request: Request) -> Response:
        """Invites, newest first. `box=open` needs no token."""
        query = parse(s.InviteQuery, request.query_params)
        page = (
            self.paginate_queryset(services.invites_for(user=user_if_any(request), **query)) or []
        )
        return self.get_paginated_response([present(invite, request) for invite in page])

    @extend_schema(request=s.INVITE_OR_REMATCH, responses={201: s.InviteShape})
    @needs("play")
    @operation(
        "create_invite",
        SITTING,
        SEATED,
        FINISHED,
        {403: ["friends_only"], 409: ["kind_closed", "already_invited"]},
    )
    def create(self, request: Request) -> Response:
        """Open a table. Seats go to the host, then `to`, then open seats, then bots.

        If the one person invited has already invited the caller to the same game, that invite is
        accepted and returned instead. So is a rematch that another player has already asked for.
        """
        if request.data.get("rematch_of"):
            if "id" not in request.data:
                refuse_unknown(request.data, s.RematchSerializer().fields, NOT_IN_A_REMATCH)
            invite = matchmaker.rematch(
                user=user_of(request), **parse(s.RematchSerializer, request.data)
            )
            return Response(present(invite, request), 201)
        invite = services.create(
            host=user_of(request), **parse(s.NewInviteSerializer, request.data)
        )
        return Response(present(invite, request), 201)

    @extend_schema(request=s.NewInviteSerializer, responses=RankingShape)
    @needs("read")
    @operation("preview_invite")
    def preview(self, request: Request) -> Response:
        """Whether this table would be ranked, and why not. It makes nothing, and needs no token."""
        table = parse(s.PreviewSerializer, request.data)
        reason = ranking.foresee(host=user_if_any(request), **table)
        return Response(RankingShape(**present_ranking(reason.value if reason else None)))

    @extend_schema(request=RulesChoice)
    @needs("play")
    @operation("quick_match", SITTING, {409: ["kind_closed"]})
    def quick(self, request: Request) -> Response:
        """Join the waiting table nearest in rating, or open one. Safe to repeat.

        A table waits until a minute after its host last made this call or had a stream open.
        """
        invite = matchmaker.quick_match(user=user_of(request), **parse(RulesChoice, request.data))
        return Response(present(invite, request))

    @extend_schema(request=None, responses={204: None})
    @needs("play")
    @operation("announce_leaving")
    def leaving(self, request: Request) -> Response:
        """The caller may be going. Tables that need their host end in 10 seconds, unless a
        stream or a socket of the caller's is open by then.
        """
        matchmaker.doubt_presence(user_of(request))
        return Response(status=204)

    @needs("read")
    @operation("get_invite")
    def retrieve(self, request: Request, id: UUID) -> Response:
        """One invite: the caller's own, or a table with open seats."""
        invite = services.visible_invite(invite_id=id, user=user_if_any(request))
        return Response(present(invite, request))

    @extend_schema(request=s.AcceptSerializer)
    @needs("play")
    @operation("accept_invite", SITTING, {409: ["own_invite", "side_full"]})
    def accept(self, request: Request, id: UUID) -> Response:
        """Take your seat, or an open one. The last to sit starts the game. Safe to repeat."""
        body = parse(s.AcceptSerializer, request.data)
        invite = services.accept(invite_id=id, user=user_of(request), **body)
        return Response(present(invite, request))

    @extend_schema(request=None)
    @needs("play")
    @operation("decline_invite", LEAVING)
    def decline(self, request: Request, id: UUID) -> Response:
        """A named guest declines, which ends the invite. An open seat is freed again."""
        invite = services.leave(invite_id=id, user=user_of(request))
        return Response(present(invite, request))

    @needs("play")
    @operation("cancel_invite", LEAVING)
    def destroy(self, request: Request, id: UUID) -> Response:
        """The host cancels, or a guest leaves."""
        services.leave(invite_id=id, user=user_of(request))
        return Response(status=204)
