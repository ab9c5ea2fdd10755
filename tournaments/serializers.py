"""What the tournament routes accept and answer."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import Annotated
from uuid import UUID

from django.db.models import Count
from django.utils import timezone
from msgspec import UNSET, UnsetType
from rest_framework import serializers as f

from accounts.models import User
from accounts.serializers import CLAIMING, UserShape, present_user
from core.api.examples import example, examples
from core.api.fields import Choice, Serializer
from core.api.refusals import Conflict
from core.api.shapes import Shape
from core.db.batches import one_by_one
from core.i18n import gettext as _
from core.i18n import gettext_lazy
from games.api.presenters import present_fairness
from games.api.serializers import NonceField, RulesChoice
from games.api.shapes import FairnessShape
from games.models import Seat
from games.rules import registry
from invites.serializers import MAX_TURN_SECONDS
from tournaments import formats, record
from tournaments.models import MAX_NAME_LENGTH, Entrant, Pairing, Tournament, validate_name
from tournaments.shapes import (
    EntrantShape,
    PairingShape,
    StandingShape,
    TournamentFairnessShape,
    TournamentShape,
)

FURTHEST_START = timedelta(days=366)
MAX_ROUNDS = 1000
MAX_GAMES = 99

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
        Tournament.Format.values,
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
        required=False, min_value=1, max_value=MAX_GAMES, help_text="For a match. The default is 1."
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


class BasePairing(Shape):
    round: int
    table: int
    game: Annotated[UUID | None, "Null for a bye or a forfeit, and until it starts."]
    points: Annotated[list[float] | None, "Null until decided."]


class RecordedPairingShape(BasePairing):
    players: Annotated[list[int], "Places in the record's `players`."]
    fairness: FairnessShape | None
    fingerprint: Annotated[str, "Of the rules that its game was played by."] | UnsetType = UNSET


class RecordedPlayerShape(Shape):
    user: UserShape
    nonce: str


class TournamentRecordShape(Shape):
    format: int
    tournament: TournamentShape
    players: Annotated[list[RecordedPlayerShape], "In the order of joining."]
    pairings: Iterable[RecordedPairingShape]


def present_tournaments(
    tournaments: Sequence[Tournament], viewer: User | None, site: str
) -> list[TournamentShape]:
    entrants = Entrant.objects.filter(tournament__in=tournaments).order_by()
    counts = dict(entrants.values_list("tournament").annotate(Count("pk")))
    undecided = Pairing.objects.filter(tournament__in=tournaments, decided=False)
    playing = dict(undecided.values_list("tournament").annotate(Count("pk")))
    own = {e.tournament_id: e for e in entrants.filter(user=viewer)} if viewer else {}
    live = Seat.objects.filter(user=viewer, live=True, game__tournament_key__in=list(own))
    games = dict(live.values_list("game__tournament_key", "game"))
    return [
        TournamentShape(
            id=each.pk,
            name=each.name,
            status=each.status,
            end_reason=each.end_reason or None,
            organiser=present_user(each.organiser),
            kind=each.kind,
            rules_version=each.current_version,
            options=registry.with_defaults(each.kind, each.options, each.current_version),
            format=each.format,
            round=each.round,
            rounds=each.rounds,
            turn_seconds=each.turn_seconds,
            starts_at=each.starts_at,
            created_at=each.created_at,
            public=each.public,
            ranked=each.ranked,
            url=f"{site}/tournaments/{each.pk}",
            fairness=TournamentFairnessShape(
                each.commitment, each.secret if each.over and each.pk not in playing else None
            ),
            players=counts.get(each.pk, 0),
            games_left=playing.get(each.pk, 0),
            you=_you(own[each.pk], games.get(each.pk)) if each.pk in own else None,
        )
        for each in tournaments
    ]


def present_standing(standing: formats.Standing, entrant: Entrant) -> StandingShape:
    return StandingShape(
        rank=standing.rank,
        user=present_user(entrant.user),
        points=standing.points,
        tiebreak=standing.tiebreak,
        played=standing.played,
        withdrawn=entrant.withdrawn or None,
    )


def present_pairing(pairing: Pairing) -> PairingShape:
    players = [present_user(entrant.user) for entrant in pairing.entrants]
    return PairingShape(*_pairing(pairing), players)


def lazy_record(tournament: Tournament, site: str) -> TournamentRecordShape:
    """The record, to be streamed."""
    [shown] = present_tournaments([tournament], None, site)
    if not shown.fairness.secret:
        advice = _("This is only given once the tournament and all its games are over.")
        raise Conflict(advice, "tournament_not_over")
    entrants = list(tournament.entrants.select_related("user"))
    number = {entrant.pk: index for index, entrant in enumerate(entrants)}
    pairings = tournament.pairings.select_related("game").defer("game__stored_match")
    return TournamentRecordShape(
        format=record.FORMAT,
        tournament=shown,
        players=[RecordedPlayerShape(present_user(e.user), e.nonce) for e in entrants],
        pairings=(
            RecordedPairingShape(
                *_pairing(pairing),
                players=[number[key] for key in (pairing.first_id, pairing.second_id) if key],
                fairness=present_fairness(pairing.game) if pairing.game else None,
                fingerprint=(pairing.game and pairing.game.fingerprint) or UNSET,
            )
            for pairing in one_by_one(pairings.order_by("round", "table"))
        ),
    )


def _you(entrant: Entrant, game: UUID | None) -> EntrantShape:
    return EntrantShape(entrant.nonce, entrant.joined_at, entrant.withdrawn or None, game)


def _pairing(pairing: Pairing) -> tuple[int, int, UUID | None, list[float] | None]:
    """The fields of `BasePairing`."""
    points = list(pairing.points) if pairing.decided else None
    return pairing.round, pairing.table, pairing.game_id, points
