"""What the workshop's page sends, and what it is answered.

The server keeps no position. The page holds a `Script`, and sends it whole with each request.
"""

from typing import Annotated, Any, Literal

from msgspec import Meta, Raw, Struct

from games.arena.report import Report
from games.rules.chance import NONCE_PATTERN
from games.rules.engine import Departure, Halt
from games.rules.record import Hex32
from games.rules.wire import Json

MAX_STEPS = 100_000
MAX_GAMES = 5000

Dice = Annotated[list[Annotated[int, Meta(ge=1, le=6)]], Meta(max_length=1000)]


class _Step(Struct, kw_only=True, omit_defaults=True, tag_field="type", tag=str.lower):
    """One entry of the log. `steps[0]` makes entry 1, since entry 0 is the start."""

    dice: Dice = []
    """Replaces the fixed dice, if it has any. Those that this step does not draw wait."""
    events: list[Json] | None = None
    """What it logged when it was first made, so that a later difference can be found."""


class Play(_Step):
    seat: int
    action: Json


class Bot(_Step):
    """Asks a bot to move. The answer has the `Play` that it chose in this step's place."""

    seat: int
    level: str = "easy"


class Undo(_Step):
    seat: int


class Resign(_Step):
    seat: int


class Withdraw(_Step):
    """Any other way of leaving. Only a record has these."""

    seats: list[int]
    reason: Departure


class End(_Step):
    """The game was stopped with no result. Only a record has these."""

    reason: Halt


Step = Play | Bot | Undo | Resign | Withdraw | End


class Script(Struct):
    """All that leads to a position. `{}` is a new game."""

    seats: int | None = None
    """None is two seats, or as near to that as the game allows."""
    options: Json = {}
    seed: int = 0
    secret: Hex32 | None = None
    """A record's. With its `nonces`, it takes the place of the seed."""
    nonces: list[Annotated[str, Meta(pattern=NONCE_PATTERN)]] = []
    version: int | None = None
    """None is the newest rules. A record of an earlier version names its own."""
    dice: Dice = []
    """Fixed before the start."""
    events: list[Json] | None = None
    """What the start logged when it was first made."""
    steps: Annotated[list[Step], Meta(max_length=MAX_STEPS)] = []


class Question(Struct):
    """The body of a POST. At most one of `script`, `record` and `sample` is given."""

    script: Script | None = None
    record: str | None = None
    """The text of a record's file."""
    sample: int | None = None
    """The seed of one of `check_game`'s random games."""
    at: Annotated[int, Meta(ge=0)] | None = None
    """The entry after which to show the game. None is the last."""
    name: Annotated[str, Meta(max_length=200)] = ""
    """For a test: what it shows, in the author's words."""


class Problem(Struct):
    kind: Literal["code", "refused", "input"]
    """The game's code failed, or the rules refused a step, or the request cannot be used."""
    message: str
    seq: int | None = None
    """The entry that could not be made."""
    file: str | None = None
    line: int | None = None
    source: str | None = None
    """The text of that line."""
    traceback: str | None = None
    """Only the frames in the game's own files."""


class Difference(Struct):
    """The first entry that no longer logs what it did."""

    seq: int
    was: list[Json]
    now: list[Json] | None
    """None if it can no longer be made. The `problem` says why."""


class Viewer(Struct):
    seat: int | None
    """None is a spectator."""
    game: Raw
    """As `GET /api/v1/games/{id}` gives it to this viewer."""
    log: list[Any]
    """The entries from 0 to `at`, as the API gives them to this viewer."""


class Leak(Struct):
    seat: int | None
    """Who is shown the secret. None is a spectator."""
    message: str


class Position(Struct):
    at: int
    last: int
    """The last entry that could be made. It is less than `len(steps)` if a step failed."""
    state: Json
    """The true state."""
    events: list[Json]
    """All the events of entry `at`, secret or not."""
    dice: list[int]
    """The fixed dice that are yet to be drawn."""
    viewers: list[Viewer]
    """Each seat in order, and then a spectator."""
    leaks: list[Leak]


class Answer(Struct):
    """Each part is None if a problem kept it from being made. The page then keeps what it has."""

    rules: Any = None
    """As `GET /api/v1/rules/{kind}` gives them."""
    bots: list[str] = []
    """The levels that a `Bot` step can ask for."""
    script: Script | None = None
    """The script to keep: `seats`, `events` and the bots' moves are filled in."""
    position: Position | None = None
    differs: Difference | None = None
    problem: Problem | None = None
    saved: str | None = None
    """The path of the test that was written."""


class BalanceQuestion(Struct):
    """Asks for the arena's report on games in which one bot has every seat."""

    bot: Literal["random", "easy", "expert", "search"]
    seats: Annotated[int, Meta(ge=1, le=1000)]
    games: Annotated[int, Meta(ge=1, le=MAX_GAMES)]
    options: Json = {}
    stamp: str = ""
    """The rules' stamp, so that a save makes it a new question."""


class Balance(Struct):
    running: bool
    report: Report | None = None
    """On the games so far."""
    problem: str | None = None


class Stamps(Struct):
    """`rules` and `board` change when a file of their sort is saved, added or removed."""

    rules: str
    """Python, how to play and anything else outside `static`: send the script again."""
    board: str
    """Anything in `static`: load the board again."""
    source: str
    """The game's folder or file, which a restart on the same port may have changed."""
