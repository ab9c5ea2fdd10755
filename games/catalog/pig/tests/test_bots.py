import numpy as np
import pytest

from games.bots import roster
from games.bots.interface import Situation
from games.rules.engine import Match
from games.services.advice import tables

from .. import bots, rules

RNG = np.random.default_rng(0)


def pig_situation(scores, round_score, **options):
    state = rules.State(rules.PigOptions(**options), 0, scores, round_score)
    return Situation.of(Match(rules.GAME, 2, state), state.options, 0)


@pytest.mark.parametrize(
    ("bust", "target", "chance"),
    [("double_six", 100, 0.743266), ("double_six", 50, 0.835836), ("any_one", 100, 0.519559)],
)
def test_pigs_chance_for_the_starter(solved, bust, target, chance):
    table = solved(rules.GAME.kind, bust=bust, winning_score=target)
    situation = pig_situation((0, 0), 0, bust=bust, winning_score=target)
    assert round(table[0, 0], 6) == round(bots.Solved().value(table, situation), 6) == chance


@pytest.mark.parametrize("bust", ["double_six", "any_one"])
def test_holding_on_nothing_is_never_better_so_the_solver_may_ignore_it(solved, bust):
    table = solved(rules.GAME.kind, bust=bust)
    assert (table > 1 - table.T).all()


@pytest.mark.parametrize(
    ("bust", "bank", "holds_at"), [("double_six", 0, 240), ("any_one", 0, 19), ("any_one", 9995, 5)]
)
def test_above_the_solved_targets_pig_plays_for_points(bust, bank, holds_at):
    situations = [
        pig_situation((bank, 0), at, bust=bust, winning_score=10_000)
        for at in (holds_at - 1, holds_at)
    ]
    advice = [roster.advise(rules.GAME.kind, situation, tables(), RNG) for situation in situations]
    assert advice == [(rules.Roll(), None), (rules.Hold(), None)]
