"""A tournament's record, as the API gives it."""

from collections.abc import Iterable
from typing import Annotated
from uuid import UUID

from msgspec import UNSET, UnsetType

from accounts.serializers import UserShape, present_user
from core.api.refusals import Conflict
from core.api.shapes import Shape, one_of
from core.db.batches import one_by_one
from core.i18n import gettext as _
from games.api import presenters as game_presenters
from games.api.shapes import FairnessShape, RecordShape
from games.models import Game
from tournaments.models import Pairing, Tournament
from tournaments.presenters import present_tournaments
from tournaments.shapes import TournamentShape

Places = Annotated[list[int], "Places in the record's `players`."]
Fingerprint = Annotated[str, "Of the rules that its game was played by."]


class RecordedOutcomeShape(Shape):
    """One game of a pairing. Its `players` are by seat."""

    game: UUID
    players: Places
    points: Annotated[list[float], "By seat."]
    timed_out: Places
    voided: bool
    fairness: FairnessShape
    fingerprint: Fingerprint | UnsetType = UNSET


class RecordedPairingShape(Shape):
    round: int
    table: int
    status: Annotated[str, one_of(Pairing.Status.values)]
    players: Places
    absent: Places
    points: list[float] | None
    game: Annotated[UUID | None, "The latest of its `games`."]
    games: list[UUID]
    outcomes: list[RecordedOutcomeShape]
    fairness: Annotated[FairnessShape | None, "Of its `game`."]
    fingerprint: Fingerprint | UnsetType = UNSET


class RecordedPlayerShape(Shape):
    user: UserShape
    nonce: str
    draw: Annotated[int | None, "From 1. Null if the tournament never started."]
    late: Annotated[bool, "Whether they joined after the start, and so missed the draw."]


class TournamentRecordShape(Shape):
    format: int
    tournament: TournamentShape
    players: Annotated[list[RecordedPlayerShape], "In the order of joining."]
    pairings: Iterable[RecordedPairingShape]


class TournamentRecordsShape(TournamentRecordShape):
    """A tournament's record, with the records of all its games."""

    games: Iterable[RecordShape]


def lazy_record(tournament: Tournament, site: str) -> TournamentRecordShape:
    """The record, to be streamed."""
    [shown] = present_tournaments([tournament], None, site)
    if not shown.fairness.secret:
        advice = _("This is only given once the tournament and all its games are over.")
        raise Conflict(advice, "tournament_not_over")
    entrants = list(tournament.entrants.select_related("user"))
    place = {entrant.number: index for index, entrant in enumerate(entrants)}
    pairings = one_by_one(tournament.pairings.order_by("round", "table"))
    return TournamentRecordShape(
        format=tournament.record_format,
        tournament=shown,
        players=[
            RecordedPlayerShape(
                present_user(e.user), e.nonce, None if e.number is None else e.number + 1, e.late
            )
            for e in entrants
        ],
        pairings=(_recorded(pairing, place) for pairing in pairings),
    )


def lazy_records(tournament: Tournament, site: str) -> TournamentRecordsShape:
    """The record and those of its games, to be streamed. One game is in memory at a time."""
    pairings = one_by_one(tournament.pairings.order_by("round", "table"))
    keys = (outcome.game for pairing in pairings for outcome in pairing.outcomes)
    games = (game_presenters.lazy_record(Game.objects.get(pk=key)) for key in keys)
    own = lazy_record(tournament, site)
    return TournamentRecordsShape(own.format, own.tournament, own.players, own.pairings, games)


def _recorded(pairing: Pairing, place: dict[int | None, int]) -> RecordedPairingShape:
    games = Game.objects.defer("stored_match").in_bulk([each.game for each in pairing.outcomes])
    outcomes = [
        RecordedOutcomeShape(
            game=each.game,
            players=[place[player] for player in each.players],
            points=each.points or [],
            timed_out=[place[player] for player in each.late],
            voided=each.voided,
            fairness=game_presenters.present_fairness(games[each.game]),
            fingerprint=games[each.game].fingerprint or UNSET,
        )
        for each in pairing.outcomes
    ]
    return RecordedPairingShape(
        round=pairing.round,
        table=pairing.table,
        status=pairing.status,
        players=[place[player] for player in pairing.players],
        absent=[place[player] for player in pairing.absent],
        points=pairing.points,
        game=pairing.game_id,
        games=[each.game for each in outcomes],
        outcomes=outcomes,
        fairness=outcomes[-1].fairness if outcomes else None,
        fingerprint=outcomes[-1].fingerprint if outcomes else UNSET,
    )
