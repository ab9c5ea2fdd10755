import numpy as np
import pytest

from games.bots import arena
from games.bots.interface import Situation, at_random
from games.rules.engine import Match

from .. import bots, rules

RNG = np.random.default_rng(0)


def test_the_cucumber_expert_keeps_its_low_card_for_the_last_trick():
    state = rules.State(0, 0, ((2, 15), (7, 8)), (5, 5), (False, False))
    situation = Situation.of(Match(rules.GAME, 2, state), None, 0)
    assert bots.expert(situation, RNG) == rules.Play(15)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rival", "seats", "least"),
    [
        (bots.highest, 2, 0.75),
        (bots.highest, 4, 0.45),
        (bots.easy, 2, 0.7),
        (at_random, 2, 0.7),
    ],
)
def test_the_cucumber_expert_wins(rival, seats, least):
    players = [bots.expert] + [rival] * (seats - 1)
    tally = arena.contest(rules.GAME, rules.CucumberOptions(), players, 30)
    assert np.mean(tally.wins) >= least
