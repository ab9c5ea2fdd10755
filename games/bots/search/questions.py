"""What a search may be told. `pose` is all that touches the real position."""

import random
from typing import NamedTuple

import numpy as np

from games.rules import Chance, Options, wire
from games.rules.engine import Match
from games.rules.interface import AnyGame
from games.rules.samples import SeededChance, samples

SAMPLED_MOVES = 60

_found_open: dict[object, bool] = {}


class Question(NamedTuple):
    guess: Match
    """The position, with all that the seat cannot see redrawn."""
    options: Options
    seat: int
    seed: int


def suits(game: AnyGame) -> bool:
    """Whether to offer the search. Samples can miss a secret, so `pose` looks again."""
    if game.disguise:
        return True
    key = (game.kind, game.version, game.view)
    if key not in _found_open:
        try:
            _found_open[key] = _seems_open(game)
        except Exception:
            # Broken rules must not break the list of games. `check_game` says what is wrong.
            _found_open[key] = False
    return _found_open[key]


def _seems_open(game: AnyGame) -> bool:
    for sample in samples(game, seeds=1):
        chance, rng = SeededChance(sample.seed), random.Random(sample.seed)
        match = Match.start(game, sample.options, sample.seats, chance).match
        for _ in range(SAMPLED_MOVES):
            if not _is_open(match):
                return False
            if match.over:
                break
            seat = rng.choice(match.awaited)
            match = match.play(seat, rng.choice(match.legal_actions(seat)).canonical(), chance)[0]
    return True


def _is_open(match: Match) -> bool:
    state = wire.dump(match.state)
    return all(wire.dump(match.view(seat)) == state for seat in (None, *range(match.seats)))


def pose(match: Match, options: Options, seat: int, rng: np.random.Generator) -> Question | None:
    """None if the position holds a secret that the game cannot redraw."""
    if not match.game.disguise and not _is_open(match):
        return None
    seed = int(rng.integers(2**63))
    return Question(_redrawn(match, seat, SeededChance(seed)), options, seat, seed)


def _redrawn(match: Match, seat: int, chance: Chance) -> Match:
    disguise = match.game.disguise
    return match.imagined(disguise(match.state, seat, chance) if disguise else match.state)
