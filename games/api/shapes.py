"""What the game routes answer. `presenters` fills these in."""

from collections.abc import Iterable
from datetime import datetime
from typing import Annotated, Any, get_args
from uuid import UUID

from msgspec import UNSET, Raw, UnsetType

from accounts.serializers import UserShape
from core.api.schemas import Json, ref
from core.api.shapes import Keywords, Shape, Url, one_of
from games.models import Game
from games.ranking import Unranked
from games.rules.engine import EndReason

# Each game declares its own. A value is the rules' struct, or the JSON that was stored of it.
Options = Annotated[object, Keywords(ref("Options"))]
Action = Annotated[object, Keywords(ref("Action"))]
State = Annotated[object, Keywords(ref("State"))]
Event = Annotated[Any, Keywords(ref("Event"))]


class SeatShape(Shape):
    seat: int
    user: UserShape | None
    bot: Annotated[str | None, "The bot's level."]
    awaiting: bool
    deadline: datetime | None
    side: Annotated[int, "Seats with the same side win or lose together."]
    out: Annotated[bool, "It withdrew, or was knocked out."]
    rank: int | None
    score: int | None
    won: Annotated[bool | None, "Rank 1, unless the whole table lost."]


class YouShape(Shape):
    seat: int
    moves: Annotated[int, "Send this as `move`."]
    legal_actions: Iterable[Action]
    can_undo: Annotated[bool, "Whether you may take back your last step."]


class FairnessShape(Shape):
    commitment: str
    nonces: list[str]
    secret: Annotated[str | None, "Null until the game is over."]


# Keyword-only fields are encoded last. That keeps a game's `id` first, as the README needs.
class RankingShape(Shape, kw_only=True):
    ranked: bool
    unranked_reason: Annotated[str, one_of(Unranked.values)] | None
    unranked_detail: Annotated[str | None, "The reason, as a sentence to show."]


class GameShape(RankingShape):
    id: UUID
    kind: str
    rules_version: Annotated[int, "The version that it began with, and is played to its end by."]
    options: Options
    status: Annotated[str, one_of(Game.Status.values)]
    end_reason: Annotated[str, one_of(get_args(EndReason))] | None
    public: bool
    seq: Annotated[int, "The last entry of the log."]
    invite: Annotated[UUID | None, "The invite that it came from."]
    tournament: Annotated[UUID | None, "The tournament that it is part of."]
    turn_seconds: int | None
    created_at: datetime
    updated_at: datetime
    seats: list[SeatShape]
    you: YouShape | None
    available: Annotated[
        bool, "False while its rules cannot be used. It then waits, and `state` is empty."
    ]
    unavailable_reason: (
        Annotated[str, one_of(["not_installed", "rules_changed", "set_aside"])] | None
    )
    state: State
    fairness: FairnessShape


class EntryShape(Shape):
    seq: int
    seat: int | None
    action: Action | None
    events: list[Event]
    at: datetime


class PlayedShape(Shape):
    game: GameShape | Raw
    entry: EntryShape


class EntryMessage(Shape, tag="entry"):
    game_id: UUID
    entry: EntryShape
    game: GameShape | Raw | UnsetType = UNSET


class RecordShape(Shape):
    format: int
    id: UUID
    kind: str
    rules_version: int
    options: Options
    seats: list[SeatShape]
    fairness: FairnessShape
    log: Iterable[EntryShape]
    fingerprint: Annotated[str, "Of the rules that it was played by."] | UnsetType = UNSET


class RulesShape(Shape):
    kind: str
    name: str
    summary: str
    rules_version: int
    min_seats: int
    max_seats: int
    options_schema: Annotated[Json, "JSON Schema."]
    actions_schema: Annotated[Json, "JSON Schema."]
    open: Annotated[bool, "Whether new games of it can be started."]
    high_scores: Annotated[bool, "Whether the kind has a high-score board."]
    bot_levels: Iterable[str]
    board: Annotated[str | None, "The browser client's script for this kind."]
    styles: Annotated[str | None, "That board's style sheet."]
    how_to_play: Annotated[str | None, "The rules for a newcomer, as HTML."]


class RulesListShape(Shape):
    results: list[RulesShape]
    next: Url | None = None


class HintShape(Shape):
    action: Action
    value: Annotated[float | None, "The expected total, or the chance to win."]


class DecisionShape(Shape):
    seq: int
    chosen: Action
    best: Action
    loss: float


class CoursePointShape(Shape):
    seq: int
    value: Annotated[float, "What the seat could expect after that entry, with best play."]


class SeatReportShape(Shape):
    """expected + luck - loss + others_luck + others_loss + ending = result."""

    seat: int
    expected: Annotated[float, "Before the first move, with best play."]
    luck: Annotated[float, "What the seat's own dice added to that."]
    loss: Annotated[float, "What its decisions gave away."]
    others_luck: Annotated[float, "What the other seats' dice added for this seat."]
    others_loss: Annotated[float, "What the other seats' decisions gave to this seat."]
    ending: Annotated[float, "What leaving or an early end added. 0 if played out."]
    result: Annotated[
        float, "The score, or 1 for a win and 0 for a loss. With no result, the last value."
    ]
    course: list[CoursePointShape]
    decisions: list[DecisionShape]


class AnalysisShape(Shape):
    unit: Annotated[str, one_of(["points", "chance_to_win"])]
    seats: Iterable[SeatReportShape]


class CommitmentShape(Shape):
    commitment: str


class HeadToHeadShape(Shape):
    wins: int
    losses: int
    ties: int


class OpponentsShape(Shape):
    results: list[UserShape]
    next: Url | None = None


class ReportedShape(Shape):
    id: UUID
