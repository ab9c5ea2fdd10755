from importlib import import_module
from itertools import product

import pytest
from django.apps import apps

from config.tests.api import start_game
from core.jobs.registry import jobs
from leaderboard.models import Standing
from leaderboard.ratings import NEWCOMER, Skill, after_game
from leaderboard.replay import kinds_to_replay


@pytest.mark.parametrize("seats", range(2, 7))
def test_among_equals_a_better_rank_gets_a_better_rating_and_a_tie_the_same(seats):
    for ties in product([False, True], repeat=seats - 1):
        ranks = [1]
        for place, tied in enumerate(ties, 2):
            ranks.append(ranks[-1] if tied else place)
        ratings = [skill.rating for skill in after_game([NEWCOMER] * seats, ranks)]
        assert [1 + sum(other > own for other in ratings) for own in ratings] == ranks


def test_a_tie_is_the_mean_of_its_rotations():
    skills = [Skill(30, 4), Skill(20, 7), NEWCOMER]
    one, other = after_game(skills, [2, 1, 3]), after_game(skills, [3, 1, 2])
    for tied, a, b in zip(after_game(skills, [2, 1, 2]), one, other, strict=True):
        assert tied == pytest.approx(((a.mu + b.mu) / 2, (a.sigma + b.sigma) / 2))


def test_the_upgrade_has_the_ratings_rebuilt_once(ana, ben):
    ben.resign(start_game("pig", ana, ben))
    standing = Standing.objects.filter(user=ana.user, period="all")
    standing.update(mu=1)
    import_module("leaderboard.migrations.0002_rate_ties_again").ask_for_a_replay(apps, None)
    jobs()["ratings"].drain()
    assert (round(standing.get().mu, 6), kinds_to_replay(9)) == (27.635389, [])
