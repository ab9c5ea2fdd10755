"""What the tournament routes accept."""

from datetime import datetime, timedelta

from django.utils import timezone
from rest_framework import serializers as f

from accounts.serializers import CLAIMING
from core.api.examples import example, examples
from core.api.fields import Choice, Serializer
from core.i18n import gettext as _
from core.i18n import gettext_lazy
from games.api.serializers import NonceField, RulesChoice
from invites.serializers import MAX_TURN_SECONDS
from tournaments import formats
from tournaments.models import MAX_NAME_LENGTH, validate_name

FURTHEST_START = timedelta(days=366)
MAX_ROUNDS = 1000

# For the examples that /api/docs fills in.
_FULL_USER = [CLAIMING]
_MADE = [*_FULL_USER, "POST /api/v1/tournaments"]


@examples(
    example(
        "A round robin",
        {"name": "Club night", "kind": "pig", "format": "round_robin", "turn_seconds": 60},
        after=_FULL_USER,
    ),
    example(
        "A public Swiss",
        {"name": "Open", "kind": "yahtzee", "format": "swiss", "rounds": 3, "public": True},
        after=_FULL_USER,
    ),
)
class NewTournamentSerializer(RulesChoice):
    nonce = None  # type: ignore[assignment]
    name = f.CharField(max_length=MAX_NAME_LENGTH, validators=[validate_name])
    format = Choice(
        list(formats.FORMATS),
        help_text="A round robin takes 2 to 64 players, a Swiss 4 to 512, and a knockout 2 to 512.",
    )
    rounds = f.IntegerField(
        required=False,
        allow_null=True,
        min_value=1,
        max_value=MAX_ROUNDS,
        help_text="For a Swiss. By default log₂ of the players, and at most half of them.",
    )
    games = f.IntegerField(
        required=False,
        min_value=1,
        max_value=formats.MAX_GAMES,
        help_text="For a match. The default is 1.",
    )
    table_size = f.IntegerField(
        required=False,
        min_value=2,
        help_text="For a Swiss: the most players that a table seats. The default is 2.",
    )
    pause = f.BooleanField(
        required=False, help_text="Each round waits for the organiser, for 7 days at most."
    )
    turn_seconds = f.IntegerField(
        required=False, min_value=5, max_value=MAX_TURN_SECONDS, help_text="The default is 3 days."
    )
    starts_at = f.DateTimeField(
        required=False, allow_null=True, help_text="Without it, the organiser starts it."
    )
    public = f.BooleanField(required=False, help_text="List it, and let anyone watch its games.")
    ranked = f.BooleanField(required=False, help_text="No guest or bot account may then join.")

    def validate_starts_at(self, moment: datetime | None) -> datetime | None:
        if moment and not timezone.now() < moment < timezone.now() + FURTHEST_START:
            raise f.ValidationError(_("Give a time within the coming year, or none."))
        return moment


@examples(example("Enter", {}, after=_MADE))
class JoinSerializer(Serializer):
    nonce = NonceField()


@examples(example("Withdraw", {}, after=[*_MADE, "POST /api/v1/tournaments/{id}/join"]))
class LeaveSerializer(Serializer):
    username = f.CharField(
        required=False,
        allow_null=True,
        max_length=200,
        help_text="For the organiser, to remove a player.",
        error_messages={
            "blank": gettext_lazy("Name the player to remove. To withdraw yourself, leave it out.")
        },
    )


@examples(example("Let a player back", {"username": "ben"}, after=_MADE))
class ReadmitSerializer(Serializer):
    username = f.CharField(max_length=200)


class TournamentQuery(Serializer):
    box = Choice(
        ["mine", "open", "running", "finished"],
        default="mine",
        help_text="`mine` is those that you organise or joined. The others list public ones.",
    )


class PlayerQuery(Serializer):
    player = f.UUIDField(required=False, help_text="A user's id, to get only their rows.")


class RoundQuery(PlayerQuery):
    round = f.IntegerField(
        required=False, min_value=0, max_value=MAX_ROUNDS, help_text="Left out: every round."
    )
