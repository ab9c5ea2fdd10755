"""What a user's programs are told: the same by stream, socket and webhook."""

from datetime import datetime
from typing import Annotated
from uuid import UUID

from msgspec import UNSET, UnsetType

from accounts.models import Friendship
from accounts.serializers import UserShape, present_user
from core.api.shapes import Shape, one_of
from games.models import Game
from invites.models import Invite
from invites.serializers import InviteShape, present_invite

USUAL_TYPES = ("invite", "game_started", "your_turn", "game_over")
TYPES = (*USUAL_TYPES, "tournament")
"""What a webhook may ask for. One that names none gets the usual ones."""
FRIEND_TYPES = ("friend_request", "friend_accepted")
LIVE_TYPES = ("chat", *FRIEND_TYPES)
"""Further types, which go to sockets and streams, but not to webhooks."""
TOURNAMENT_EVENTS = ("bye", "removed", "voided", "cancelled", "finished")
TOURNAMENT_ACTORS = ("organiser", "staff", "clock")


class NewsShape(Shape):
    type: Annotated[str, one_of(TYPES + LIVE_TYPES)]
    invite: InviteShape | UnsetType = UNSET
    game: UUID | UnsetType = UNSET
    kind: str | UnsetType = UNSET
    tournament: Annotated[UUID | UnsetType, "If the game is part of one."] = UNSET
    user: Annotated[UserShape | UnsetType, "Who asks to be a friend, or has accepted."] = UNSET
    name: Annotated[str | UnsetType, "The tournament's."] = UNSET
    event: Annotated[str, one_of(TOURNAMENT_EVENTS)] | UnsetType = UNSET
    at: Annotated[datetime | UnsetType, "When it happened."] = UNSET
    by: Annotated[str, one_of(TOURNAMENT_ACTORS), "Who or what did it."] | UnsetType = UNSET
    round: Annotated[int | UnsetType, "The round of a bye."] = UNSET
    rank: Annotated[int | UnsetType, "Your final rank, if you have one."] = UNSET
    end_reason: Annotated[str | UnsetType, "The tournament's, if this is its end."] = UNSET


class NoticeMessage(Shape, tag="notice"):
    notice: NewsShape


def of_invite(invite: Invite, site: str) -> NewsShape:
    return NewsShape("invite", invite=present_invite(invite, site))


def of_friendship(row: Friendship) -> NewsShape:
    type = "friend_accepted" if row.mutual else "friend_request"
    return NewsShape(type, user=present_user(row.user))


def of_game(type: str, game: Game) -> NewsShape:
    return NewsShape(type, game=game.pk, kind=game.kind, tournament=game.tournament_key or UNSET)
