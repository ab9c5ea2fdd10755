import numpy as np
import pytest

from games.bots import roster
from games.bots.interface import Situation
from games.rules.engine import Match
from games.services.advice import tables

from .. import bots, rules
from ..rules import BOXES, Card, Roll, Score, YahtzeeOptions

RNG = np.random.default_rng(0)


def yahtzee_situation(joker, dice, rolls, **filled):
    state = rules.State(joker, (Card(dict.fromkeys(BOXES) | filled, 0, dice, rolls),))
    return Situation.of(Match(rules.GAME, 1, state), YahtzeeOptions(joker), 0)


@pytest.mark.parametrize(
    ("joker", "total"), [("free_choice", 254.5896), ("forced", 254.5877), ("any_box", 254.5953)]
)
def test_yahtzees_expected_totals(solved, joker, total):
    assert round(solved(rules.GAME.kind, joker=joker)[0, 0, 0], 4) == total


def test_three_sixes_are_worth_more_than_the_full_house(solved):
    situation = yahtzee_situation("free_choice", (1, 1, 6, 6, 6), 1)
    worth = bots.Solved().worth(solved(rules.GAME.kind, joker="free_choice"), situation)
    best, value = roster.best_of(worth)
    assert (best, round(value, 2)) == (Roll((2, 3, 4)), 265.12)
    assert round(worth[Score("full_house")], 2) == 253.91


def test_the_expert_scores_rather_than_keeping_all_five(solved):
    solved(rules.GAME.kind)
    situation = yahtzee_situation("any_box", (3,) * 5, 1)
    assert roster.advise(rules.GAME.kind, situation, tables(), RNG).action == Score("yahtzee")
