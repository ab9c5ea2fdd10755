"""What the engine keeps so that a seat can take steps back."""

from typing import Any, NamedTuple

import msgspec

from games.rules import wire
from games.rules.chance import Chance, Draw
from games.rules.guard import RulesFailed
from games.rules.interface import AnyGame
from games.rules.wire import Json

MAX_UNDOS = 50
"""For one seat in one turn."""


class Trail(NamedTuple):
    """One seat's latest undoable steps, and the position before the first of them.

    Such steps draw no chance, so playing them again gives every position in between. That keeps
    one more state in storage, and not one for each step.
    """

    seat: int
    state: Any
    left: tuple[tuple[int, ...], ...]
    actions: tuple[Json, ...] = ()

    @classmethod
    def load(cls, game: AnyGame, stored: Json) -> "Trail":
        state = msgspec.convert(stored["state"], game.state)
        left = tuple(tuple(group) for group in stored["left"])
        return cls(stored["seat"], state, left, tuple(stored["actions"]))

    def dump(self) -> Json:
        return {
            "seat": self.seat,
            "state": wire.dump(self.state),
            "left": [list(group) for group in self.left],
            "actions": list(self.actions),
        }

    def advanced(self, game: AnyGame) -> "Trail":
        """The rest of the trail, from the position after its first step."""
        action = wire.parse_action(game, self.actions[0])
        step = game.apply(self.state, self.seat, action, _NoChance())
        left = (*self.left, *((seat,) for seat in step.out))
        return Trail(self.seat, step.state, left, self.actions[1:])


class WatchedChance(Chance):
    """Another chance, which notes whether it is drawn from."""

    def __init__(self, chance: Chance) -> None:
        self._chance, self.drawn = chance, False

    def draw(self, label: str) -> Draw:
        self.drawn = True
        return self._chance.draw(label)


class _NoChance(Chance):
    def __init__(self) -> None:
        pass

    def draw(self, label: str) -> Draw:
        raise RulesFailed(f"An undoable step drew `{label}` when it was played again")
