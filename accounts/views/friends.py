from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import GenericViewSet

from accounts import friends, services
from accounts.callers import user_of
from accounts.models import User
from accounts.scopes import needs
from accounts.serializers import friends as s
from core.api.operations import operation
from core.api.requests import parse


@extend_schema(tags=["friends"], responses=s.FriendShape)
class FriendViewSet(GenericViewSet[User]):
    @extend_schema(parameters=[s.FriendQuery])
    @needs("read")
    @operation("list_friends")
    def list(self, request: Request) -> Response:
        """The caller's friends, and the requests that they have made and received."""
        people = friends.list_for(user_of(request), **parse(s.FriendQuery, request.query_params))
        page = self.paginate_queryset(people) or []
        return self.get_paginated_response(
            [s.present_friend(user, friends.Relation(vars(user)["relation"])) for user in page]
        )

    @extend_schema(request=s.NewFriendSerializer, responses={201: s.FriendShape})
    @operation(
        "add_friend",
        {403: ["blocked", "full_users_only"], 404: ["not_found"], 429: ["limit_reached"]},
    )
    def create(self, request: Request) -> Response:
        """Ask somebody to be a friend, or accept if they have asked. Safe to repeat."""
        other = services.find(**parse(s.NewFriendSerializer, request.data))
        relation = friends.ask(user=user_of(request), other=other)
        return Response(s.present_friend(other, relation), 201)

    @operation("remove_friend")
    def destroy(self, request: Request, username: str) -> Response:
        """End a friendship, withdraw a request or decline one. Nobody is told. Safe to repeat."""
        if other := User.objects.named(username).first():
            friends.end(user=user_of(request), other=other)
        return Response(status=204)
