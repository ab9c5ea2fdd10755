import pytest

from games.rules import IllegalAction
from games.rules.engine import Match
from games.tests.rules.helpers import CHANCE, Loaded, ranks

from .. import rules as pig
from ..rules import End, Hold, PigOptions, Roll, State


def position(scores=(0, 0), round_score=0, turn=0, **options):
    return Match(pig.GAME, 2, State(PigOptions(**options), turn, scores, round_score))


def after(match, action, *dice):
    return match.play(match.state.turn, action, Loaded(*dice)).match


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
    match = after(position((30, 7), 10, bust=bust), Roll(), *dice)
    assert match.view(None) == pig.View(scores, round_score, turn, dice)


@pytest.mark.parametrize("round_score", [0, 9])
def test_holding_banks_and_passes_the_turn(round_score):
    match = after(position((30, 7), round_score), Hold())
    assert match.view(None) == pig.View((30 + round_score, 7), 0, 1, None)


def test_only_a_hold_wins():
    match = after(position((95, 99)), Roll(), 2, 3)
    assert not match.over
    match = after(match, Hold())
    assert (match.end_reason, ranks(match)) == ("completed", [1, 2])


@pytest.mark.parametrize(("casual", "first"), [(False, 1), (True, 0)])
def test_chance_picks_the_starter_unless_the_game_is_casual(casual, first):
    assert Match.start(pig.GAME, PigOptions(casual=casual), 2, CHANCE).match.awaited == [first]


def test_each_seat_counts_its_own_rolls():
    match = position()
    for seat, action in [(0, Hold()), *[(1, Roll())] * 4]:
        match = match.play(seat, action, CHANCE).match
    assert match.state.dice == (3, 2)
    match = match.play(1, Hold(), CHANCE).match.play(0, Roll(), CHANCE).match
    assert match.state.dice == (1, 1)


@pytest.mark.parametrize(
    ("scores", "turn", "expected"), [((9, 5), 1, [1, 2]), ((5, 5), 1, [2, 1]), ((5, 5), 0, [1, 2])]
)
def test_ending_early_goes_to_the_higher_bank_or_the_seat_on_turn(scores, turn, expected):
    match = after(position(scores, 50, turn, casual=True), End())
    assert (match.end_reason, ranks(match)) == ("ended_early", expected)


def test_only_a_casual_game_ends_early():
    with pytest.raises(IllegalAction, match="casual"):
        after(position(), End())


@pytest.mark.parametrize(("round_score", "wins"), [(9, False), (10, True)])
def test_the_view_says_when_holding_wins(round_score, wins):
    state = pig.State(pig.PigOptions(), turn=1, scores=(99, 90), round_score=round_score)
    assert pig.view(state, 1).hold_wins is wins
