"""What happened in the arena's games, as its workers hand it back."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import msgspec

from games.arena.plan import Plan
from games.rules import Action
from games.rules.wire import Json

MAX_FORMS = 100
"""A type of action with more forms than this is only counted as a whole."""


class Setup(NamedTuple):
    """What the report needs to know of the game."""

    kind: str
    name: str
    options: Json
    sides: tuple[int, ...]
    action_types: list[str]


class Forfeit(msgspec.Struct):
    player: int
    seed: int
    seat: int
    move: int
    reason: str


@dataclass
class Timing:
    moves: int = 0
    seconds: float = 0
    slowest: float = 0

    def add(self, seconds: float) -> None:
        self.moves += 1
        self.seconds += seconds
        self.slowest = max(self.slowest, seconds)


@dataclass
class Played:
    """One game. Its lists are by seat."""

    seed: int
    players: list[int]
    wins: list[float]
    """Sides that share first place share the win. Each partner has all of its side's share."""
    scores: list[int]
    timings: list[Timing]
    first_mover: int | None
    """None if several seats could make the first move."""
    moves: int
    finished: bool
    forfeits: list[Forfeit]


Deal = list[Played]


@dataclass
class Usage:
    """By type of action: in how many turns it was legal and was chosen, and in which forms."""

    offered: Counter[str] = field(default_factory=Counter)
    chosen: Counter[str] = field(default_factory=Counter)
    offered_forms: dict[str, set[bytes]] = field(default_factory=lambda: defaultdict(set))
    chosen_forms: dict[str, set[bytes]] = field(default_factory=lambda: defaultdict(set))

    def note_legal(self, actions: Sequence[Action]) -> None:
        self.offered.update({type_of(action) for action in actions})
        for action in actions:
            _keep(self.offered_forms[type_of(action)], [_form_of(action)])

    def note_chosen(self, action: Action) -> None:
        self.chosen[type_of(action)] += 1
        _keep(self.chosen_forms[type_of(action)], [_form_of(action)])

    def add(self, other: "Usage") -> None:
        self.offered.update(other.offered)
        self.chosen.update(other.chosen)
        for name in other.offered_forms:
            _keep(self.offered_forms[name], other.offered_forms[name])
            _keep(self.chosen_forms[name], other.chosen_forms[name])

    def never_chosen(self, name: str) -> list[bytes]:
        """The forms of this type that were legal, as JSON. Empty if it has too many to tell."""
        offered, chosen = self.offered_forms[name], self.chosen_forms[name]
        if max(len(offered), len(chosen)) > MAX_FORMS:
            return []
        return sorted(offered - chosen, key=lambda form: (len(form), form))


def _keep(forms: set[bytes], more: Iterable[bytes]) -> None:
    if len(forms) <= MAX_FORMS:
        forms.update(more)


def _form_of(action: Action) -> bytes:
    return msgspec.json.encode(action.canonical())


def type_of(action: Action | type[Action]) -> str:
    return str(action.__struct_config__.tag)


@dataclass
class Results:
    plan: Plan
    setup: Setup
    deals: list[Deal] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)

    @property
    def games(self) -> int:
        return len(self.deals) * len(self.plan.players)
