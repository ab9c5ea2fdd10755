"""The two account routes that have to know about games: the export, and reports."""

from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers as f
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import ViewSet

from accounts import names
from accounts import services as accounts
from accounts.http import absolute_url, caller, parse
from accounts.models import User
from accounts.serializers import NamedUserSerializer, present_me
from games.models import Entry
from games.presenters import present_entry, present_games
from games.services import reading
from invites.serializers import present_invite
from invites.services import invites_for


class ReportSerializer(NamedUserSerializer):
    reason = f.CharField(max_length=2000)
    game = f.UUIDField(required=False, allow_null=True, help_text="A game that they played in.")


@extend_schema(tags=["accounts"])
class PersonalViewSet(ViewSet):
    rate: str | None = None

    @extend_schema(responses=OpenApiTypes.OBJECT)
    def export(self, request: Request) -> Response:
        """All that is stored about the caller. Games are as the caller may see them."""
        return Response(export_of(caller(request), absolute_url(request, "")))

    @extend_schema(
        request=ReportSerializer,
        responses={201: inline_serializer("Reported", {"id": f.UUIDField()})},
    )
    def report(self, request: Request) -> Response:
        """Tell the staff about a player."""
        body, reporter = parse(ReportSerializer, request.data), caller(request)
        username = body.pop("username")
        if body.get("game"):
            game = reading.visible_game(game_id=body["game"], user=reporter)
            seat = game.seats.filter(user__username_key=names.fold(username)).first()
            if seat is None or seat.user is None:
                raise ValidationError({"game": f"{username} did not play in this game."})
            user = seat.user
        else:
            user = accounts.find(username)
        return Response({"id": accounts.report(reporter=reporter, user=user, **body).pk}, 201)


def export_of(user: User, site: str) -> dict[str, Any]:
    own_games = reading.games_of(user=user)
    games: dict[object, Any] = {
        game["id"]: game | {"log": []} for game in present_games(list(own_games), user)
    }
    for entry in Entry.objects.filter(game__in=own_games.order_by()).order_by("game", "seq"):
        if game := games.get(entry.game_id):
            game["log"].append(present_entry(entry, game["you"]["seat"]))
    return {
        "user": present_me(user) | {"joined_at": user.joined_at, "last_login": user.last_login},
        "identities": list(user.identities.values("provider", "subject")),
        "sessions": list(user.sessions.values("expires_at")),
        "blocks": list(user.blocks.values_list("blocked__username", flat=True)),
        "reports_made": list(
            user.reports_made.values("user__username", "reason", "game", "created_at", "status")
        ),
        "commitments": list(user.commitments.values("commitment", "created_at")),
        "invites": [present_invite(invite, site) for invite in invites_for(user=user)],
        "games": list(games.values()),
        "results": list(user.results.order_by("id").values()),
        "standings": list(user.standings.order_by("kind", "period").values()),
    }
