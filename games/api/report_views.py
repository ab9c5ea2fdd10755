"""Reporting a player. The route is here, and not in `accounts`, because it can name a game."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers as f
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import ViewSet

from accounts import names, reports
from accounts import services as accounts
from accounts.callers import user_of
from accounts.serializers import FINDING, SOMEBODY, NamedUserSerializer
from core.api.examples import example, examples
from core.api.operations import operation
from core.api.requests import parse
from core.i18n import gettext as _
from games.api.shapes import ReportedShape
from games.services import reading


@examples(
    example(
        "A complaint",
        {"username": SOMEBODY, "reason": "Only trying the API. Please dismiss this."},
        f"The staff do see it. {FINDING}",
    )
)
class ReportSerializer(NamedUserSerializer):
    reason = f.CharField(max_length=2000)
    game = f.UUIDField(required=False, allow_null=True, help_text="A game that they played in.")
    tournament = f.UUIDField(
        required=False, allow_null=True, help_text="A tournament that they are in, and no `game`."
    )
    chat = f.BooleanField(
        default=True,
        help_text="Give the staff a copy of that game's or tournament's chat, if you are in it.",
    )


@extend_schema(tags=["accounts"])
class ReportViewSet(ViewSet):
    @extend_schema(request=ReportSerializer, responses={201: ReportedShape})
    @operation("report_user", {404: ["not_found"], 429: ["limit_reached"]})
    def create(self, request: Request) -> Response:
        """Tell the staff about a player."""
        body, reporter = parse(ReportSerializer, request.data), user_of(request)
        username = body.pop("username")
        if body.get("game") and body.get("tournament"):
            raise ValidationError({"tournament": _("Name a game or a tournament, but not both.")})
        if body.get("game"):
            game = reading.visible_game(game_id=body["game"], user=reporter)
            seat = game.seats.filter(user__username_key=names.fold(username)).first()
            if seat is None or seat.user is None:
                raise ValidationError(
                    {"game": _("{name} did not play in this game.", name=username)}
                )
            user = seat.user
        else:
            user = accounts.find(username)
        report = reports.make(reporter=reporter, user=user, **body)
        return Response(ReportedShape(report.pk), 201)
