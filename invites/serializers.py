from typing import Any

from rest_framework import serializers as f
from rest_framework.exceptions import NotFound

from accounts import services as accounts
from accounts.models import User
from accounts.serializers import UserSerializer, present_user
from core.api.fields import Choice, OptionalText, Serializer
from games.api.openapi import OptionsField, RankingSerializer
from games.api.serializers import MAX_SEATS, KindField, NewGameSerializer, NonceField
from games.ranking import present_ranking
from games.rules import registry
from invites import examples
from invites.models import Invite, InviteSeat

MAX_TURN_SECONDS = 14 * 24 * 3600


@examples.NEW_INVITE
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


@examples.ACCEPT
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


class InviteSeatSerializer(Serializer):
    seat = f.IntegerField()
    side = f.IntegerField()
    user = UserSerializer(allow_null=True)
    bot = f.CharField(allow_null=True)
    status = f.ChoiceField(InviteSeat.Status.values)


class InviteSerializer(RankingSerializer):
    id = f.UUIDField()
    status = f.ChoiceField(Invite.Status.values)
    host = UserSerializer()
    kind = f.CharField()
    options = OptionsField()
    turn_seconds = f.IntegerField(allow_null=True)
    ranked = f.BooleanField(help_text="As the table stands: a guest in an open seat unranks it.")
    ranked_only = f.BooleanField(help_text="No guest may take an open seat.")
    public = f.BooleanField()
    quick = f.BooleanField()
    rematch_of = f.UUIDField(allow_null=True)
    seats = InviteSeatSerializer(many=True)
    commitment = f.CharField()
    url = f.URLField()
    created_at = f.DateTimeField()
    expires_at = f.DateTimeField()
    game = f.UUIDField(allow_null=True)


def present_invite(invite: Invite, site: str) -> dict[str, Any]:
    """Nonces stay out: they are hidden until the game starts."""
    return {
        "id": invite.pk,
        "status": invite.current_status,
        "host": present_user(invite.host),
        "kind": invite.kind,
        "options": registry.with_defaults(invite.kind, invite.options),
        "turn_seconds": invite.turn_seconds,
        **present_ranking(invite.unranked_reason),
        "ranked_only": invite.ranked_only,
        "public": invite.public,
        "quick": invite.quick,
        "rematch_of": invite.rematch_of_id,
        "seats": [
            {
                "seat": seat.index,
                "side": side,
                "user": present_user(seat.user) if seat.user else None,
                "bot": seat.bot or None,
                "status": seat.status,
            }
            for seat, side in zip(invite.seats.all(), invite.sides, strict=True)
        ],
        "commitment": invite.commitment,
        "url": f"{site}/invites/{invite.pk}",
        "created_at": invite.created_at,
        "expires_at": invite.expires_at,
        "game": invite.game_id,
    }
