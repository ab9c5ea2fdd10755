import random

import pytest

from tournaments.formats import Pairing, exact
from tournaments.formats.knockout import Knockout
from tournaments.formats.tests.helpers import field, history, random_rounds


def places(players, pairings):
    return [(row.rank, row.player, row.status) for row in Knockout().standings(players, pairings)]


@pytest.mark.parametrize("size", [*range(2, 19), 257, 512])
def test_it_ends_with_one_winner_and_has_byes_in_the_first_round_only(size):
    *_, (_, pairings, _) = random_rounds(Knockout(games=2), size, random.Random(size))
    assert {pairing.round for pairing in pairings if len(pairing.players) == 1} <= {1}
    assert sum(len(pairing.players) == 2 for pairing in pairings) == size - 1
    assert [status for *_, status in places(field(size), pairings)] == [
        "playing",
        *["out"] * (size - 1),
    ]


def test_the_bracket_never_changes_since_records_are_checked_against_it():
    assert Knockout().tables(field(6), []) == [(2, 5), (3, 4), (0,), (1,)]
    assert Knockout().tables(field(6), history("2+5 3-4 0 1")) == [(0, 4), (1, 2)]


def test_those_who_go_out_in_the_same_round_share_a_rank():
    assert places(field(6, left=[5]), history("2>5 3-4 0 1", "0-4 1+2", "1-4")) == [
        (1, 4, "playing"),
        (2, 1, "out"),
        (3, 0, "out"),
        (3, 2, "out"),
        (5, 3, "out"),
        (5, 5, "left"),
    ]


def test_those_who_are_still_in_share_first_place():
    assert [rank for rank, *_ in places(field(4), history("0?3 1+2"))] == [1, 1, 1, 4]


def test_a_cancelled_match_puts_nobody_out():
    cancelled = [Pairing(1, (0, 1), exact([0, 0]))]
    assert places(field(2), cancelled) == [(1, 0, "playing"), (1, 1, "playing")]


def test_a_void_changes_no_round_that_is_already_paired():
    played = history("0v3 1+2", "3+1")
    assert [row[:2] for row in places(field(4), played)] == [(1, 3), (2, 1), (3, 0), (3, 2)]


def test_a_banned_winner_gives_up_first_place():
    assert places(field(2, banned=[0]), history("0+1")) == [(1, 1, "out"), (None, 0, "banned")]
