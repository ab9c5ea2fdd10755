"""The rules of every game, as pure functions. A game's module imports what it needs from here."""

from games.rules.chance import Chance
from games.rules.interface import (
    Action,
    Data,
    Event,
    Game,
    IllegalAction,
    Options,
    Outcome,
    Step,
    replaced,
)

__all__ = [
    "Action",
    "Chance",
    "Data",
    "Event",
    "Game",
    "IllegalAction",
    "Options",
    "Outcome",
    "Step",
    "replaced",
]
