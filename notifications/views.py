from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as f
from rest_framework.request import Request
from rest_framework.viewsets import ViewSet

from core.api.fields import Serializer
from core.api.lanes import streaming
from core.live.hub import stream
from invites.serializers import InviteSerializer
from notifications.feed import UserFeed


class NewsSerializer(Serializer):
    type = f.ChoiceField(["invite", "game_started", "your_turn", "game_over"])
    invite = InviteSerializer(required=False)
    game = f.UUIDField(required=False)
    kind = f.CharField(required=False)


@extend_schema(tags=["accounts"])
class UserStreamViewSet(ViewSet):
    @extend_schema(responses={(200, "text/event-stream"): NewsSerializer})
    @streaming
    def retrieve(self, request: Request) -> HttpResponse:
        """Server-Sent Events about the caller's invites and games.

        It opens with the invites that are pending and the games that wait for the caller, so
        there is nothing to resume. It closes when its token expires or is revoked.
        """
        return stream(request, UserFeed(request))
