from collections import Counter
from itertools import product

import pytest

from games.rules import IllegalAction
from games.rules.testing import Table
from games.tests.rules.helpers import LUCK

from ..rules import BOXES, GAME, LOWER, UPPER, Card, Roll, Score, choices, points

FOURS = (4,) * 5


def boxes(**filled):
    return dict.fromkeys(BOXES) | filled


def position(*cards, joker="any_box"):
    table = Table(GAME, seats=len(cards), options={"joker": joker}, **LUCK)
    table.arrange(cards=cards)
    return table


def scored(dice, box, joker="any_box", **filled):
    table = position(Card(boxes(**filled), 0, dice, 1), joker=joker)
    table.play(0, Score(box))
    return table.state.cards[0]


def by_the_book(dice):
    """The scoring table, worked out another way than the rules do."""
    faces, total = "".join(map(str, sorted(set(dice)))), sum(dice)
    a, b, c, d, e = sorted(dice)
    return [
        *(sum(die for die in dice if die == face) for face in range(1, 7)),
        total * (a == c or b == d or c == e),
        total * (a == d or b == e),
        25 * (a == b and d == e and a != e and c in (a, e)),
        30 * any(run in faces for run in ("1234", "2345", "3456")),
        40 * (faces in ("12345", "23456")),
        50 * (a == e),
        total,
    ]


def test_all_7776_rolls_score_right_in_all_13_boxes():
    scoring = Counter()
    for dice in product(range(1, 7), repeat=5):
        assert [points(box, dice) for box in BOXES] == by_the_book(dice)
        scoring.update(box for box in LOWER if points(box, dice))
    assert [scoring[box] for box in LOWER] == [1656, 156, 300, 1200, 240, 6, 7776]


@pytest.mark.parametrize(("dice", "expected"), [((1, 2, 3, 3, 4), 30), ((3, 4, 4, 6, 6), 0)])
def test_a_pair_neither_breaks_nor_makes_a_small_straight(dice, expected):
    assert points("small_straight", dice) == expected


@pytest.mark.parametrize(
    ("joker", "yahtzee_box", "fours", "straight", "bonus"),
    [
        *[
            (rule, None, fours, 0, 0)
            for rule in ("any_box", "free_choice", "forced")
            for fours in (None, 8)
        ],
        ("any_box", 0, None, 0, 0),
        ("any_box", 0, 8, 0, 0),
        ("any_box", 50, None, 40, 100),
        ("any_box", 50, 8, 40, 100),
        ("free_choice", 0, None, 0, 0),
        ("free_choice", 0, 8, 40, 0),
        ("free_choice", 50, None, 0, 100),
        ("free_choice", 50, 8, 40, 100),
        ("forced", 0, 8, 40, 0),
        ("forced", 50, 8, 40, 100),
    ],
)
def test_five_alike_as_a_large_straight(joker, yahtzee_box, fours, straight, bonus):
    card = scored(FOURS, "large_straight", joker, yahtzee=yahtzee_box, fours=fours)
    assert (card.boxes["large_straight"], card.yahtzee_bonus) == (straight, bonus)


@pytest.mark.parametrize("yahtzee_box", [0, 50])
def test_the_forced_joker_goes_to_its_own_box_then_below_then_above(yahtzee_box):
    card = boxes(yahtzee=yahtzee_box)
    assert choices("forced", card, FOURS) == {"fours": 20}
    card["fours"] = 8
    assert list(choices("forced", card, FOURS).values()) == [20, 20, 25, 30, 40, 20]
    card |= {box: 0 for box in LOWER if box != "yahtzee"}
    assert choices("forced", card, FOURS) == {box: 0 for box in UPPER if box != "fours"}
    with pytest.raises(IllegalAction, match="go in fours"):
        scored(FOURS, "chance", "forced", yahtzee=yahtzee_box)


@pytest.mark.parametrize("joker", ["any_box", "free_choice", "forced"])
@pytest.mark.parametrize("held", [0, 50])
def test_a_filled_box_is_never_overwritten(joker, held):
    with pytest.raises(IllegalAction, match="already filled"):
        scored(FOURS, "yahtzee", joker, yahtzee=held)


@pytest.mark.parametrize(("sixes", "bonus"), [(42, 0), (43, 35)])
def test_63_in_the_upper_section_earns_35(sixes, bonus):
    assert scored(FOURS, "fours", sixes=sixes).upper_bonus == bonus


def test_a_listed_box_says_what_it_would_earn_and_is_logged_without_that():
    table = position(Card(boxes(yahtzee=50, sixes=24, fives=20), 0, FOURS, 3))
    listed = {action.box: action for action in table.legal_actions(0)}
    assert listed["fours"] == Score("fours", 20, joker=True, upper_bonus=35, yahtzee_bonus=100)
    assert listed["full_house"] == Score("full_house", 25, joker=True, yahtzee_bonus=100)
    assert listed["fours"].canonical() == Score("fours")
    table.play(0, listed["fours"])
    assert table.state.cards[0].total == 249


def test_the_highest_possible_total_is_1575():
    table = Table(GAME, seats=1)
    for box in ("yahtzee", *(box for box in BOXES if box != "yahtzee")):
        face = UPPER.index(box) + 1 if box in UPPER else 6
        table.next_dice(*[face] * 5)
        table.play(0, Roll())
        table.play(0, Score(box))
    assert table.match.placings == [(1, 1575, True)]


def test_a_kept_position_ignores_its_fresh_die():
    last_turn = Card(boxes(**dict.fromkeys(BOXES[:12], 0)), 0, (5,) * 5, 2)
    table = position(Card(boxes()), last_turn)
    table.play(1, Roll((0, 3)))
    assert table.state.cards[1].dice == (5, 1, 6, 5, 1)


@pytest.mark.parametrize(
    ("card", "action", "reason"),
    [
        (Card(boxes()), Score("chance"), "Roll the dice before"),
        (Card(boxes()), Roll((0,)), "no dice to keep"),
        (Card(boxes(), 0, FOURS, 3), Roll(), "all three rolls"),
    ],
)
def test_a_turn_is_one_to_three_rolls_and_then_a_box(card, action, reason):
    with pytest.raises(IllegalAction, match=reason):
        position(card).play(0, action)


def test_a_full_card_is_not_awaited_and_ties_share_a_rank():
    zeros = dict.fromkeys(BOXES, 0)
    last = Card(zeros | {"chance": None}, 0, FOURS, 1)
    table = position(Card(zeros | {"chance": 20}), Card(zeros), last)
    assert table.awaited == [2]
    table.play(2, Score("chance"))
    assert table.ranks == [1, 3, 1]
