"""What the tournament routes answer."""

from datetime import datetime
from typing import Annotated
from uuid import UUID

from accounts.serializers import UserShape
from core.api.shapes import Shape, Url, one_of
from games.api.shapes import Options
from tournaments.formats import FORMATS
from tournaments.models import Entrant, Pairing, Tournament

Withdrawal = Annotated[str, one_of(Entrant.Withdrawal.values)]
Canceller = Annotated[str, one_of(Tournament.Canceller.values)]
Hold = Annotated[str, one_of(["not_installed", "rules_changed"])]
PlayerStatus = Annotated[str, one_of(["playing", "left", "withdrawn", "removed", "banned", "out"])]


class TournamentFairnessShape(Shape):
    commitment: str
    secret: Annotated[str | None, "Null until it and all its games are over."]


class EntrantShape(Shape):
    nonce: str
    joined_at: datetime
    withdrawn: Annotated[Withdrawal | None, "Only the organiser removes, and only the staff ban."]
    game: Annotated[UUID | None, "Your game that is in play."]


class TournamentShape(Shape):
    id: UUID
    name: str
    status: Annotated[str, one_of(Tournament.Status.values)]
    end_reason: Annotated[str, one_of(Tournament.Ending.values)] | None
    cancelled_by: Annotated[Canceller | None, "Null unless a person called it off."]
    organiser: UserShape
    kind: str
    rules_version: Annotated[int, "The newest until it starts. It then keeps that one."]
    options: Options
    format: Annotated[str, one_of(FORMATS)]
    games: Annotated[int, "How many games a pairing of two plays."]
    table_size: Annotated[int, "The most players that a table seats."]
    pause: Annotated[bool, "Whether each round waits for the organiser."]
    paused_until: Annotated[
        datetime | None, "While the next round waits for the organiser, when it starts anyway."
    ]
    waiting: Annotated[
        Hold | None,
        "Why it cannot go on, if its rules keep it or one of its games waiting.",
    ]
    round: Annotated[int, "From 1, and 0 before the start."]
    rounds: Annotated[int | None, "Until the start, what the organiser asked for."]
    planned_rounds: Annotated[
        int | None, "How many it has, or would have if it started now. Null with too few players."
    ]
    turn_seconds: int
    starts_at: datetime | None
    created_at: datetime
    public: bool
    ranked: bool
    url: Annotated[Url, "Its page. Anyone who has this can look and join."]
    fairness: TournamentFairnessShape
    players: Annotated[int, "How many joined, with those who have withdrawn since."]
    min_players: int
    max_players: int
    joinable: Annotated[bool, "Whether it takes a new player now, perhaps as a latecomer."]
    games_left: Annotated[int, "This round's pairings that are not decided."]
    you: EntrantShape | None
    you_were_removed: Annotated[bool, "If so, you cannot join until the organiser lets you back."]


class StandingShape(Shape):
    rank: Annotated[int | None, "Null for the removed and the banned, who are listed last."]
    user: UserShape
    status: PlayerStatus
    draw: Annotated[int | None, "Their place in the draw, from 1. Null before the start."]
    points: float
    tiebreak: Annotated[float, "Sonneborn-Berger in a round robin, Buchholz in a Swiss."]
    by_tiebreak: Annotated[bool, "Whether somebody with the same points has another rank."]
    played: Annotated[int, "Pairings that were played. A bye, a forfeit or a void is none."]
    late: Annotated[bool, "Whether they joined after the start."]
    counted: Annotated[bool, "False if they left so early that their results do not count."]
    withdrawn: Withdrawal | None


class OutcomeShape(Shape):
    """One game of a pairing. Its lists are in the order of the pairing's `players`."""

    game: UUID
    status: Annotated[str, one_of(["playing", "played", "abandoned", "voided"])]
    points: Annotated[list[float] | None, "Null unless it was played to a result."]
    timed_out: list[bool]


class PairingShape(Shape):
    round: int
    table: int
    status: Annotated[str, one_of(Pairing.Status.values)]
    players: Annotated[list[UserShape], "By seat in its first game. A bye has one."]
    points: Annotated[list[float] | None, "Null until decided."]
    game: Annotated[UUID | None, "The latest of its `games`."]
    games: list[UUID]
    outcomes: Annotated[list[OutcomeShape], "One for each of its `games`."]
    wins: Annotated[list[int], "How many of its games each player has won outright."]
    absent: Annotated[list[bool], "Who forfeited it, or the rest of it, by having withdrawn."]
    counted: Annotated[bool, "False if it counts for nobody, as a player left a round robin early."]
    slot: Annotated[
        int | None, "Its place in a knockout's round, from 0. Slots 2k and 2k + 1 lead to slot k."
    ]
    by_draw: Annotated[bool, "Whether the draw decided who goes on in a knockout."]
