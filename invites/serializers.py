"""What the invite routes accept and answer."""

from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from drf_spectacular.utils import PolymorphicProxySerializer
from rest_framework import serializers as f
from rest_framework.exceptions import NotFound

from accounts import services as accounts
from accounts.models import User
from accounts.serializers import FINDING, SOMEBODY, UserShape, present_user
from core.api.examples import by_another, example, examples
from core.api.fields import Choice, OptionalText, Serializer
from core.api.shapes import Shape, Url, one_of
from games.api.serializers import MAX_SEATS, STARTING, KindField, NewGameSerializer, NonceField
from games.api.shapes import Options, RankingShape
from games.ranking import present_ranking
from games.rules import registry
from invites.models import Invite, InviteSeat

MAX_TURN_SECONDS = 14 * 24 * 3600

# For the examples that /api/docs fills in.
_TABLES = (
    example("An open seat", {"kind": "pig", "open_seats": 1}),
    example("A named player", {"kind": "yahtzee", "to": [SOMEBODY]}, FINDING),
)


@examples(*_TABLES)
class NewInviteSerializer(NewGameSerializer):
    to = f.ListField(
        child=f.CharField(), required=False, max_length=MAX_SEATS, help_text="Usernames."
    )
    open_seats = f.IntegerField(
        required=False,
        min_value=0,
        max_value=MAX_SEATS,
        help_text="Seats for anyone who has the invite's `url`.",
    )
    turn_seconds = f.IntegerField(
        required=False, min_value=5, max_value=MAX_TURN_SECONDS, help_text="The default is 3 days."
    )
    ranked = f.BooleanField(
        required=False,
        allow_null=True,
        help_text="False for a friendly game. True is refused if the table cannot be ranked, and "
        "keeps guests out of its open seats. Left out: ranked if it can be.",
    )

    def validate_to(self, usernames: list[str]) -> list[User]:
        try:
            return [accounts.find(username) for username in usernames]
        except NotFound as error:
            raise f.ValidationError(str(error.detail)) from None


class PreviewSerializer(NewInviteSerializer):
    def validate_to(self, usernames: list[str]) -> list[Any]:
        """A name may be half typed, so one that is unknown stands for an open seat."""
        found: list[User | None] = []
        for username in usernames:
            try:
                found.append(accounts.find(username))
            except NotFound:
                found.append(None)
        return found


class RematchSerializer(Serializer):
    rematch_of = f.UUIDField(help_text="A finished game of the caller's.")
    ranked = f.BooleanField(
        required=False, allow_null=True, help_text="Left out: a friendly game stays friendly."
    )
    commitment = OptionalText()
    nonce = NonceField()


INVITE_OR_REMATCH = PolymorphicProxySerializer(
    "InviteRequest", [NewInviteSerializer, RematchSerializer], resource_type_field_name=None
)
examples(
    *_TABLES,
    example(
        "A rematch", {"rematch_of": "<id>"}, after=[STARTING, "POST /api/v1/games/{id}/resign"]
    ),
)(INVITE_OR_REMATCH)


@examples(example("Sit down", {}, after=[by_another("POST /api/v1/invites")]))
class AcceptSerializer(Serializer):
    side = f.IntegerField(
        required=False, allow_null=True, help_text="Take an open seat on this side, or move to one."
    )
    nonce = NonceField()


class InviteQuery(Serializer):
    box = Choice(
        ["received", "sent", "open"],
        required=False,
        help_text="`open` is public tables with a free seat. Left out: received and sent.",
    )
    status = Choice(Invite.Status.values, required=False)
    kind = KindField(required=False)


class InviteSeatShape(Shape):
    seat: int
    side: int
    user: UserShape | None
    bot: str | None
    status: Annotated[str, one_of(InviteSeat.Status.values)]


class InviteShape(RankingShape):
    id: UUID
    status: Annotated[str, one_of(Invite.Status.values)]
    end_reason: Annotated[str, one_of(Invite.Ending.values)] | None
    host: UserShape
    kind: str
    rules_version: Annotated[int, "The newest while it is pending, and then its game's."]
    options: Options
    turn_seconds: int | None
    ranked: Annotated[bool, "As the table stands: a guest in an open seat unranks it."]
    ranked_only: Annotated[bool, "No guest may take an open seat."]
    public: bool
    quick: bool
    rematch_of: UUID | None
    seats: list[InviteSeatShape]
    commitment: str
    url: Url
    created_at: datetime
    expires_at: datetime
    game: UUID | None


def present_invite(invite: Invite, site: str) -> InviteShape:
    """An invite without its nonces, which are hidden until the game starts."""
    return InviteShape(
        id=invite.pk,
        status=invite.current_status,
        end_reason=invite.current_end_reason or None,
        host=present_user(invite.host),
        kind=invite.kind,
        rules_version=invite.current_version,
        options=registry.with_defaults(invite.kind, invite.options, invite.current_version),
        turn_seconds=invite.turn_seconds,
        **present_ranking(invite.unranked_reason),
        ranked_only=invite.ranked_only,
        public=invite.public,
        quick=invite.quick,
        rematch_of=invite.rematch_of_id,
        seats=[
            InviteSeatShape(
                seat=seat.index,
                side=side,
                user=present_user(seat.user) if seat.user else None,
                bot=seat.bot or None,
                status=seat.status,
            )
            for seat, side in zip(invite.seats.all(), invite.sides, strict=True)
        ],
        commitment=invite.commitment,
        url=f"{site}/invites/{invite.pk}",
        created_at=invite.created_at,
        expires_at=invite.expires_at,
        game=invite.game_id,
    )
