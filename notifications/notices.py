"""What a user's programs are told: the same by stream, socket and webhook."""

from typing import Annotated
from uuid import UUID

from msgspec import UNSET, UnsetType

from core.api.shapes import Shape, one_of
from games.models import Game
from invites.models import Invite
from invites.serializers import InviteShape, present_invite

TYPES = ("invite", "game_started", "your_turn", "game_over")
LIVE_TYPES = ("chat",)
"""Further types, which go to sockets and streams, but not to webhooks."""


class NewsShape(Shape):
    type: Annotated[str, one_of(TYPES + LIVE_TYPES)]
    invite: InviteShape | UnsetType = UNSET
    game: UUID | UnsetType = UNSET
    kind: str | UnsetType = UNSET
    tournament: Annotated[UUID | UnsetType, "If the game is part of one."] = UNSET


class NoticeMessage(Shape, tag="notice"):
    notice: NewsShape


def of_invite(invite: Invite, site: str) -> NewsShape:
    return NewsShape("invite", invite=present_invite(invite, site))


def of_game(type: str, game: Game) -> NewsShape:
    return NewsShape(type, game=game.pk, kind=game.kind, tournament=game.tournament_key or UNSET)
