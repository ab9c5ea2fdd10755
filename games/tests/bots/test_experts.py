import numpy as np
import pytest

from games.bots import roster
from games.bots.interface import Situation
from games.rules import conformance, registry
from games.services.advice import tables

RNG = np.random.default_rng(0)


@pytest.mark.parametrize("level", roster.LEVELS)
@pytest.mark.parametrize("kind", ["pig", "yahtzee", "cucumbers"])
def test_bots_play_legally_from_any_position_also_after_a_withdrawal(solved, kind, level):
    game, chance = registry.get(kind), conformance.SeededChance(1)
    if roster.recipe_for(kind, game.options()):
        solved(kind)
    for match in conformance.Sample(game, game.options(), game.seats[-1], 1).some_live(25):
        if len(match.still_in) > 2:
            match = match.withdraw(match.still_in[:1], "resigned", chance).match
        for seat in match.awaited:
            action = roster.choose(
                kind, level, Situation.of(match, game.options(), seat), tables(), RNG
            )
            assert match.play(seat, action, chance).events
