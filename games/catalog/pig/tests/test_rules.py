import pytest

from games.rules import IllegalAction
from games.rules.testing import Table
from games.tests.rules.helpers import LUCK

from ..rules import GAME, End, Hold, Roll, View


def position(scores=(0, 0), round_score=0, turn=0, **options):
    table = Table(GAME, options=options, **LUCK)
    table.arrange(scores=scores, round_score=round_score, turn=turn)
    return table


@pytest.mark.parametrize(
    ("bust", "dice", "scores", "round_score", "turn"),
    [
        ("double_six", (4, 5), (30, 7), 19, 0),
        ("double_six", (1, 1), (30, 7), 12, 0),
        ("double_six", (6, 6), (30, 7), 0, 1),
        ("any_one", (6, 6), (30, 7), 22, 0),
        ("any_one", (1, 4), (30, 7), 0, 1),
        ("any_one", (4, 1), (30, 7), 0, 1),
        ("any_one", (1, 1), (0, 7), 0, 1),
    ],
)
def test_a_roll_adds_or_busts(bust, dice, scores, round_score, turn):
    table = position((30, 7), 10, bust=bust)
    table.next_dice(*dice)
    table.play(0, Roll())
    assert table.view(None) == View(scores, round_score, turn, dice)


@pytest.mark.parametrize("round_score", [0, 9])
def test_holding_banks_and_passes_the_turn(round_score):
    table = position((30, 7), round_score)
    table.play(0, Hold())
    assert table.view(None) == View((30 + round_score, 7), 0, 1, None)


def test_only_a_hold_wins():
    table = position((95, 99))
    table.next_dice(2, 3)
    table.play(0, Roll())
    assert not table.over
    table.play(0, Hold())
    assert (table.match.end_reason, table.ranks) == ("completed", [1, 2])


@pytest.mark.parametrize(("casual", "first"), [(False, 1), (True, 0)])
def test_chance_picks_the_starter_unless_the_game_is_casual(casual, first):
    assert Table(GAME, options={"casual": casual}, **LUCK).awaited == [first]


def test_each_seat_counts_its_own_rolls():
    table = position()
    table.play(0, Hold())
    for _ in range(4):
        table.play(1, Roll())
    assert table.state.dice == (3, 2)
    table.play(1, Hold())
    table.play(0, Roll())
    assert table.state.dice == (1, 1)


@pytest.mark.parametrize(
    ("scores", "turn", "expected"), [((9, 5), 1, [1, 2]), ((5, 5), 1, [2, 1]), ((5, 5), 0, [1, 2])]
)
def test_ending_early_goes_to_the_higher_bank_or_the_seat_on_turn(scores, turn, expected):
    table = position(scores, 50, turn, casual=True)
    table.play(turn, End())
    assert (table.match.end_reason, table.ranks) == ("ended_early", expected)


def test_only_a_casual_game_ends_early():
    with pytest.raises(IllegalAction, match="casual"):
        position().play(0, End())


@pytest.mark.parametrize(("round_score", "wins"), [(9, False), (10, True)])
def test_the_view_says_when_holding_wins(round_score, wins):
    assert position((99, 90), round_score, turn=1).view(1).hold_wins is wins
