from dataclasses import replace

import pytest

from games.rules import IllegalAction
from games.rules.testing import Table

from ..rules import GAME, Play, playable


def position(*hands, cucumbers=None):
    """Seat 0 leads. A seat with no cards is out."""
    out = tuple(not hand for hand in hands)
    table = Table(GAME, seats=len(hands))
    table.arrange(turn=0, hands=hands, cucumbers=cucumbers or (0,) * len(hands), out=out)
    table.match = replace(table.match, left=tuple((s,) for s, gone in enumerate(out) if gone))
    return table


def after(table, *cards):
    for card in cards:
        table.play(table.state.turn, Play(card))
    return table


def last_trick(cards, cucumbers=None):
    table = position(*((card,) if card else () for card in cards), cucumbers=cucumbers)
    return after(table, *filter(None, cards))


@pytest.mark.parametrize(("highest", "expected"), [(0, [2, 5, 9, 12]), (9, [2, 9, 12]), (13, [2])])
def test_a_seat_matches_the_highest_card_or_gives_up_its_lowest(highest, expected):
    assert playable((2, 5, 9, 9, 12), highest) == expected


@pytest.mark.parametrize(("card", "reason"), [(5, "9 or higher"), (7, "no 7")])
def test_another_card_is_refused(card, reason):
    with pytest.raises(IllegalAction, match=reason):
        after(position((3, 4, 9), (2, 5, 12)), 9, card)


@pytest.mark.parametrize(
    ("led", "reason"),
    [
        (3, None),
        (8, "Play an 8 or higher, or your lowest card, the 2."),
        (13, "You have no 13 or higher, so play your lowest card, the 2."),
    ],
)
def test_only_the_seat_on_turn_is_told_what_it_must_play(led, reason):
    table = after(position((3, 8, 13), (2, 5, 12), (1, 2, 4)), led)
    assert [table.view(seat).restriction for seat in (0, 1, 2, None)] == [None, reason, None, None]


def test_of_equal_cards_the_last_takes_the_trick_and_leads():
    state = after(position((3, 9), (4, 9), (2, 8)), 9, 9, 2).state
    assert (state.turn, state.trick, state.played) == (1, (), (9, 9, 2))


def test_the_seventh_trick_costs_the_cucumbers_on_the_card():
    costs = [last_trick([card, min(card, 2)]).state.cucumbers for card in range(1, 16)]
    assert list(map(sum, costs)) == [0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 4, 4, 4, 5]


def test_ones_in_the_last_trick_double_the_penalty_once():
    assert last_trick([12, 1, 1]).state.cucumbers == (8, 0, 0)


def test_five_cucumbers_survive_and_the_taker_leads():
    state = last_trick([2, 15]).state
    assert (state.out, state.round, state.turn, state.played) == ((False, False), 1, 1, ())


def test_the_lead_skips_every_seat_that_is_out():
    table = last_trick([2, 15, 0, 3], cucumbers=(0, 1, 6, 0))
    assert table.awaited == [3]
    assert table.view(None).hand_sizes == (7, 0, 0, 7)


def test_seats_rank_by_how_long_they_lasted():
    table = last_trick([2, 0, 15], cucumbers=(5, 6, 4))
    assert (table.match.end_reason, table.ranks) == ("completed", [1, 3, 2])
    assert table.scores == [5, 6, 9]


def test_a_withdrawn_hand_plays_its_lowest_card_within_the_move_that_made_it_due():
    table = position((3, 9), (4, 12), (2, 8))
    table.resign(1)
    events = table.play(0, Play(9))
    assert events[1:] == [{"type": "played", "seat": 1, "card": 4, "automatic": True}]
    assert table.awaited == [2]


def test_nobody_pays_when_a_withdrawn_hand_takes_the_seventh_trick():
    table = position((15,), (2,), (3,))
    events = table.withdraw([0], "timed_out")
    assert [event["type"] for event in events] == ["withdrew", "played"]
    state = after(table, 2, 3).state
    assert (state.cucumbers, state.turn, state.hands[0]) == ((0, 0, 0), 1, ())


def test_a_withdrawal_can_complete_the_game():
    table = after(position((15,), (2,), (3,), cucumbers=(5, 0, 0)), 15, 2)
    table.resign(2)
    assert (table.match.end_reason, table.ranks) == ("completed", [2, 1, 3])
