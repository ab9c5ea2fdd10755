"""What the tournament routes accept, and the shapes of what `presenters` answers."""

from datetime import datetime, timedelta

from django.utils import timezone
from rest_framework import serializers as f

from accounts.serializers import UserSerializer
from core.api.fields import Choice, Serializer
from games.api.openapi import FairnessSerializer, OptionsField
from games.api.serializers import NonceField, RulesChoice
from invites.serializers import MAX_TURN_SECONDS
from tournaments import examples, formats
from tournaments.models import MAX_NAME_LENGTH, Entrant, Tournament, validate_name

FURTHEST_START = timedelta(days=366)
MAX_ROUNDS = 1000


@examples.NEW_TOURNAMENT
class NewTournamentSerializer(RulesChoice):
    nonce = None  # type: ignore[assignment]
    name = f.CharField(max_length=MAX_NAME_LENGTH, validators=[validate_name])
    format = Choice(
        list(formats.SIZES), help_text="A round robin takes 2 to 20 players, and a Swiss 4 to 512."
    )
    rounds = f.IntegerField(
        required=False,
        allow_null=True,
        min_value=1,
        max_value=MAX_ROUNDS,
        help_text="For a Swiss. By default log₂ of the players, and at most half of them.",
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
            raise f.ValidationError("Give a time within the coming year, or none.")
        return moment


@examples.JOIN
class JoinSerializer(Serializer):
    nonce = NonceField()


@examples.LEAVE
class LeaveSerializer(Serializer):
    username = f.CharField(
        required=False,
        allow_null=True,
        max_length=200,
        help_text="For the organiser, to remove a player.",
        error_messages={"blank": "Name the player to remove. To withdraw yourself, leave it out."},
    )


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


class TournamentFairnessSerializer(Serializer):
    commitment = f.CharField()
    secret = f.CharField(allow_null=True, help_text="Null until it and all its games are over.")


class EntrantSerializer(Serializer):
    nonce = f.CharField(allow_blank=True)
    joined_at = f.DateTimeField()
    withdrawn = f.ChoiceField(Entrant.Withdrawal.values, allow_null=True)
    game = f.UUIDField(allow_null=True, help_text="Your game that is in play.")


class TournamentSerializer(Serializer):
    id = f.UUIDField()
    name = f.CharField()
    status = f.ChoiceField(Tournament.Status.values)
    end_reason = f.ChoiceField(Tournament.Ending.values, allow_null=True)
    organiser = UserSerializer()
    kind = f.CharField()
    options = OptionsField()
    format = f.ChoiceField(list(formats.SIZES))
    round = f.IntegerField(help_text="From 1, and 0 before the start.")
    rounds = f.IntegerField(allow_null=True, help_text="It is settled at the start.")
    turn_seconds = f.IntegerField()
    starts_at = f.DateTimeField(allow_null=True)
    created_at = f.DateTimeField()
    public = f.BooleanField()
    ranked = f.BooleanField()
    url = f.URLField(help_text="Its page. Anyone who has this can look and join.")
    fairness = TournamentFairnessSerializer()
    players = f.IntegerField(help_text="How many joined, with those who have withdrawn since.")
    games_left = f.IntegerField(help_text="In this round.")
    you = EntrantSerializer(allow_null=True)


class StandingSerializer(Serializer):
    rank = f.IntegerField()
    user = UserSerializer()
    points = f.FloatField()
    tiebreak = f.FloatField(help_text="Sonneborn-Berger in a round robin, Buchholz in a Swiss.")
    played = f.IntegerField(help_text="Games that are over. A bye or a forfeit is none.")
    withdrawn = f.ChoiceField(Entrant.Withdrawal.values, allow_null=True)


class PairingSerializer(Serializer):
    round = f.IntegerField()
    table = f.IntegerField()
    players = f.ListField(child=UserSerializer(), help_text="By seat. A bye has one.")
    game = f.UUIDField(
        allow_null=True, help_text="Null for a bye or a forfeit, and until it starts."
    )
    points = f.ListField(child=f.FloatField(), allow_null=True, help_text="Null until decided.")


class RecordedPlayerSerializer(Serializer):
    user = UserSerializer()
    nonce = f.CharField(allow_blank=True)


class RecordedPairingSerializer(PairingSerializer):
    players = f.ListField(child=f.IntegerField(), help_text="Places in the record's `players`.")
    fairness = FairnessSerializer(allow_null=True)


class TournamentRecordSerializer(Serializer):
    format = f.IntegerField()
    tournament = TournamentSerializer()
    players = RecordedPlayerSerializer(many=True, help_text="In the order of joining.")
    pairings = RecordedPairingSerializer(many=True)
