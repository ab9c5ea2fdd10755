import numpy as np
import pytest

from games.bots import arena, cucumbers, pig, roster, yahtzee
from games.bots.interface import Situation, at_random
from games.rules import conformance, registry
from games.rules import cucumbers as cucumber_rules
from games.rules import pig as pig_rules
from games.rules import yahtzee as yahtzee_rules
from games.rules.engine import Match
from games.rules.yahtzee import BOXES, Card, Roll, Score, YahtzeeOptions
from games.services.advice import tables

RNG = np.random.default_rng(0)


def yahtzee_situation(joker, dice, rolls, **filled):
    state = yahtzee_rules.State(joker, (Card(dict.fromkeys(BOXES) | filled, 0, dice, rolls),))
    return Situation.of(Match(yahtzee_rules.GAME, 1, state), YahtzeeOptions(joker), 0)


def pig_situation(scores, round_score, **options):
    state = pig_rules.State(pig_rules.PigOptions(**options), 0, scores, round_score)
    return Situation.of(Match(pig_rules.GAME, 2, state), state.options, 0)


@pytest.mark.parametrize(
    ("joker", "total"), [("free_choice", 254.5896), ("forced", 254.5877), ("any_box", 254.5953)]
)
def test_yahtzees_expected_totals(solved, joker, total):
    assert round(solved("yahtzee", joker=joker)[0, 0, 0], 4) == total


def test_three_sixes_are_worth_more_than_the_full_house(solved):
    situation = yahtzee_situation("free_choice", (1, 1, 6, 6, 6), 1)
    worth = yahtzee.Solved().worth(solved("yahtzee", joker="free_choice"), situation)
    best, value = roster.best_of(worth)
    assert (best, round(value, 2)) == (Roll((2, 3, 4)), 265.12)
    assert round(worth[Score("full_house")], 2) == 253.91


def test_the_expert_scores_rather_than_keeping_all_five(solved):
    solved("yahtzee")
    situation = yahtzee_situation("any_box", (3,) * 5, 1)
    assert roster.advise("yahtzee", situation, tables(), RNG).action == Score("yahtzee")


@pytest.mark.parametrize(
    ("bust", "target", "chance"),
    [("double_six", 100, 0.743266), ("double_six", 50, 0.835836), ("any_one", 100, 0.519559)],
)
def test_pigs_chance_for_the_starter(solved, bust, target, chance):
    table = solved("pig", bust=bust, winning_score=target)
    situation = pig_situation((0, 0), 0, bust=bust, winning_score=target)
    assert round(table[0, 0], 6) == round(pig.Solved().value(table, situation), 6) == chance


@pytest.mark.parametrize("bust", ["double_six", "any_one"])
def test_holding_on_nothing_is_never_better_so_the_solver_may_ignore_it(solved, bust):
    table = solved("pig", bust=bust)
    assert (table > 1 - table.T).all()


@pytest.mark.parametrize(
    ("bust", "bank", "holds_at"), [("double_six", 0, 240), ("any_one", 0, 19), ("any_one", 9995, 5)]
)
def test_above_the_solved_targets_pig_plays_for_points(bust, bank, holds_at):
    situations = [
        pig_situation((bank, 0), at, bust=bust, winning_score=10_000)
        for at in (holds_at - 1, holds_at)
    ]
    advice = [roster.advise("pig", situation, tables(), RNG) for situation in situations]
    assert advice == [(pig_rules.Roll(), None), (pig_rules.Hold(), None)]


def test_the_cucumber_expert_keeps_its_low_card_for_the_last_trick():
    state = cucumber_rules.State(0, 0, ((2, 15), (7, 8)), (5, 5), (False, False))
    situation = Situation.of(Match(cucumber_rules.GAME, 2, state), None, 0)
    assert cucumbers.expert(situation, RNG) == cucumber_rules.Play(15)


@pytest.mark.parametrize(
    ("rival", "seats", "least"),
    [
        (cucumbers.highest, 2, 0.75),
        (cucumbers.highest, 4, 0.45),
        (cucumbers.easy, 2, 0.7),
        (at_random, 2, 0.7),
    ],
)
def test_the_cucumber_expert_wins(rival, seats, least):
    players = [cucumbers.expert] + [rival] * (seats - 1)
    tally = arena.contest(cucumber_rules.GAME, cucumber_rules.CucumberOptions(), players, 30)
    assert np.mean(tally.wins) >= least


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
