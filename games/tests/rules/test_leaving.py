import pytest

from games.catalog.yahtzee import rules as yahtzee
from games.rules import IllegalAction
from games.rules.engine import Match
from games.tests.rules.helpers import CHANCE, ranks


def after_leaving(seats, *groups, reason="resigned"):
    match = Match.start(yahtzee.GAME, yahtzee.YahtzeeOptions(), seats, CHANCE).match
    for group in groups:
        match = match.withdraw(group, reason, CHANCE).match
    return match


@pytest.mark.parametrize(
    ("reason", "end_reason"),
    [("resigned", "resigned"), ("banned", "resigned"), ("timed_out", "timed_out")],
)
def test_the_last_seat_wins_at_once_and_later_leavers_rank_higher(reason, end_reason):
    match = after_leaving(3, [0], [2], reason=reason)
    assert (match.end_reason, ranks(match)) == (end_reason, [3, 1, 2])


def test_play_goes_on_while_two_are_left():
    assert after_leaving(3, [1]).awaited == [0, 2]


def test_seats_that_leave_together_share_a_rank():
    assert ranks(after_leaving(3, [0, 1])) == [2, 2, 1]


def test_a_game_that_everybody_leaves_has_no_result():
    match = after_leaving(2, [0, 1])
    assert (match.end_reason, match.placings) == ("abandoned", [])


def test_a_seat_cannot_leave_twice():
    with pytest.raises(IllegalAction, match="still in"):
        after_leaving(3, [0], [0])


def test_an_unfinished_card_is_no_high_score():
    assert [placing.is_high_score for placing in after_leaving(2, [0]).placings] == [False, False]
