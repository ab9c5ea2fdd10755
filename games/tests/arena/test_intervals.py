import random
from math import comb

import pytest

from games.arena import intervals


def test_single_wins_and_losses_get_agresti_and_coulls_interval():
    assert intervals.of_share([1] * 30 + [0] * 70) == pytest.approx((0.2186, 0.3961), abs=1e-4)


def test_a_clean_sweep_or_all_ties_still_leave_doubt():
    assert intervals.of_share([1] * 10) == pytest.approx((0.679, 1), abs=1e-3)
    assert intervals.of_share([0] * 10) == pytest.approx((0, 0.321), abs=1e-3)
    assert intervals.of_share([0.5] * 10) == pytest.approx((0.361, 0.639), abs=1e-3)


@pytest.mark.parametrize("deals", [5, 20, 100])
@pytest.mark.parametrize("chance", [0.03, 0.3, 0.5])
@pytest.mark.parametrize("link", ["alike", "independent", "opposed"])
def test_the_interval_covers_the_truth_however_a_deals_two_games_are_linked(deals, chance, link):
    both = {"alike": chance, "independent": chance**2, "opposed": 0}[link]
    one, neither = 2 * (chance - both), 1 - 2 * chance + both
    covered = 0
    for won in range(deals + 1):
        for split in range(deals - won + 1):
            lost = deals - won - split
            low, high = intervals.of_share([1] * won + [0.5] * split + [0] * lost)
            ways = comb(deals, won) * comb(deals - won, split)
            covered += (low <= chance <= high) * ways * both**won * one**split * neither**lost
    assert covered >= 0.93


def test_among_equals_a_lead_is_seldom_called_more_than_luck():
    rng, called = random.Random(0), 0
    for _ in range(300):
        winners = [rng.choice("abcd") for _ in range(60)]
        called += bool(intervals.lead({n: [w == n for w in winners] for n in "abcd"})[1])
    assert called <= 15


def test_a_score_gets_students_interval_once_there_are_enough_deals():
    assert intervals.of_mean([0, 2] * 14) is None
    assert intervals.of_mean([0, 2] * 15) == pytest.approx((0.6202, 1.3798), abs=1e-3)
