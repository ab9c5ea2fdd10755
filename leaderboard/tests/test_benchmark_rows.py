"""The benchmarks' made-up rows are copies of real ones, so a change of the rules can break them."""

from accounts.models import User
from benchmarks.fill import fill
from leaderboard.models import Result


def test_the_benchmarks_can_fill_a_database_with_ranked_results(ana):
    fill(user_count=100, result_count=4)
    assert (User.objects.count(), Result.objects.count()) == (102, 24)
