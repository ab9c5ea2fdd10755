"""What the routes for friends accept and answer."""

from typing import Annotated

from rest_framework import serializers

from accounts.friends import Relation
from accounts.models import User
from accounts.serializers import CLAIMING, FINDING, SOMEBODY, UserShape, present_user
from core.api.examples import example, examples
from core.api.fields import Choice, Serializer
from core.api.shapes import Shape, one_of

STATUSES = ("friend", "asked", "asking_you")


@examples(
    example(
        "By name", {"username": SOMEBODY}, f"Guests have no friends. {FINDING}", after=[CLAIMING]
    )
)
class NewFriendSerializer(Serializer):
    username = serializers.CharField(max_length=200)


class FriendQuery(Serializer):
    status = Choice(STATUSES, required=False)
    username = serializers.CharField(required=False, max_length=200, help_text="Only this user.")
    order = Choice(
        ["name", "online"],
        default="name",
        help_text="`online` gives requests to you, friends who are online, other friends, and "
        "then your own requests. Somebody who comes or goes between two pages may then be "
        "missed or repeated.",
    )


class FriendShape(Shape):
    user: UserShape
    status: Annotated[str, one_of(STATUSES)]
    online: Annotated[bool | None, "Right to within a minute. Null unless they are a friend."]


def present_friend(user: User, relation: Relation) -> FriendShape:
    return FriendShape(present_user(user), relation.status, relation.online)
