"""What a game's module provides. docs/new-game.md walks through it."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Self, TypeVar

import msgspec

from games.rules.chance import Chance

T = TypeVar("T")


def replaced(items: tuple[T, ...], index: int, value: T) -> tuple[T, ...]:
    """A copy of a tuple with one item changed."""
    return (*items[:index], value, *items[index + 1 :])


def snake_case(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name.rpartition(".")[2]).lower()


class Data(msgspec.Struct, frozen=True):
    """An immutable value whose annotations say how it is parsed, stored and documented."""

    def but(self, **changes: Any) -> Self:
        return msgspec.structs.replace(self, **changes)


class Options(Data, frozen=True, forbid_unknown_fields=True):
    """What the host may choose. Every field has a default."""


class Action(
    Data,
    frozen=True,
    tag_field="type",
    tag=snake_case,
    omit_defaults=True,
    forbid_unknown_fields=True,
):
    """What a seat does. Its `type` is its class name in snake case."""

    def canonical(self) -> Self:
        """The form that is logged. Two requests with the same form are the same move."""
        return self


class Event(Data, frozen=True, tag_field="type", tag=snake_case):
    """What happened. Its `type` is its class name in snake case."""

    def audience(self) -> Sequence[int] | None:
        """The only seats that may see this event, or None for everybody."""
        return None


class IllegalAction(Exception):
    """The action is against the rules. The message tells the player why.

    So that it can be translated, give what varies by name: `IllegalAction("No {card}.", card=7)`.
    """

    def __init__(self, *args: object, **values: object) -> None:
        super().__init__(*args)
        self.values = values

    def __str__(self) -> str:
        message = super().__str__()
        return message.format(**self.values) if self.values else message


OptionsT = TypeVar("OptionsT", bound=Options)
StateT = TypeVar("StateT", bound=Data)
ActionT = TypeVar("ActionT", bound=Action)


@dataclass(frozen=True)
class Step(Generic[StateT]):
    state: StateT
    events: Sequence[Event] = ()
    out: Sequence[int] = ()
    """Seats knocked out by this step, the first to go first. They rank by how long they lasted."""
    ended_early: bool = False
    """The players stopped before the game's natural end."""
    action_audience: Sequence[int] | None = None
    """The only seats that may see the action just played, or None for everybody."""
    undoable: bool = False
    """The seat may take this step back. Ignored if it draws chance, or ends the seat's turn."""


@dataclass(frozen=True)
class Outcome:
    """How the seats stand. It is also asked of a game that ends because seats left it."""

    scores: Sequence[int]
    merits: Sequence[int] | None = None
    """What ranks the seats that are still in, higher first, where the scores do not."""
    high_scorers: Sequence[int] = ()
    """Seats whose score may go on the high-score board."""
    won: bool = True
    """False says that the whole table lost, as it can in a co-operative game."""


@dataclass(frozen=True, kw_only=True)
class Game(Generic[OptionsT, StateT, ActionT]):
    """One game. Its module names this `GAME`.

    There is no current player: the server waits for every seat that has a legal action, and the
    game is over when no seat has one.
    """

    kind: str
    name: str
    summary: str
    """The rules in a few sentences, for players."""
    version: int = 1
    """Stored with each game. A change that would alter a replay needs a new version."""
    seats: range

    options: type[OptionsT]
    state: type[StateT]
    actions: Sequence[type[Action]]
    events: Sequence[type[Event]]

    start: Callable[[OptionsT, int, Chance], Step[StateT]]
    legal_actions: Callable[[StateT, int], Iterable[ActionT]]
    apply: Callable[[StateT, int, ActionT, Chance], Step[StateT]]
    """Called only for a seat that has some legal action. Raises IllegalAction."""
    view: Callable[[StateT, int | None], Data]
    """What a seat may see, or with None, a spectator."""
    outcome: Callable[[StateT], Outcome]

    withdraw: Callable[[StateT, Sequence[int], Chance], Step[StateT]] | None = None
    """Carries on without these seats. Needed where three or more seats take turns."""
    sides: Callable[[OptionsT, int], Sequence[int]] | None = None
    """Each seat's side, as a number. One side of several seats makes the game co-operative."""
    rankable: Callable[[OptionsT], bool] = lambda options: True
    rankable_with: Callable[[OptionsT, int], bool] = lambda options, seats: True
    """For options that can be ranked only with some counts of seats. `rankable` must hold too."""
    high_scores: bool = False
    shares_draws: Callable[[OptionsT], bool] = lambda options: False
    """For the checks: whether seats draw the same labels on purpose, each seat once."""
    reveal: Callable[[StateT], StateT] | None = None
    """The state that `view` is given once the game is over. The whole log is then shown too."""
    disguise: Callable[[StateT, int | None, Chance], StateT] | None = None
    """For the checks and the search: redraws everything that is hidden from this viewer."""
    playthrough: str = ""
    """The fingerprint of some fixed random games, which `check_game` prints."""

    def sides_of(self, options: OptionsT, seats: int) -> tuple[int, ...]:
        """Without `sides`, each seat is a side of its own."""
        return tuple(self.sides(options, seats) if self.sides else range(seats))


AnyGame = Game[Any, Any, Any]
