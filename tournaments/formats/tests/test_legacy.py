"""Tournaments whose record is of format 1 keep their schedule, seats and tie-breaks."""

from tournaments.formats.legacy import LegacyRoundRobin, LegacySwiss
from tournaments.formats.tests.helpers import field, history

PLAYED = history("0+1 2=3 4", "0-2 1>4")
PLAYERS = field(5, removed=[2], left=[4])


def test_a_round_robin_keeps_the_circle_method():
    assert [LegacyRoundRobin().tables(field(5), history(*["0"] * past)) for past in (0, 1, 4)] == [
        [(1, 4), (2, 3), (0,)],
        [(0, 1), (3, 4), (2,)],
        [(0, 4), (1, 2), (3,)],
    ]


def test_a_swiss_keeps_seat_0_for_whoever_joined_first_and_takes_no_latecomers():
    assert LegacySwiss().tables(field(4), history("0+1 2-3")) == [(0, 3), (1, 2)]
    assert not LegacySwiss().takes_latecomers(1, 4)


def test_a_round_robin_keeps_every_result_and_every_rank():
    assert LegacyRoundRobin().struck_out(PLAYERS, PLAYED) == set()
    assert [row[:5] for row in LegacyRoundRobin().standings(PLAYERS, PLAYED)] == [
        (1, 2, 1.5, 1.25, 2),
        (2, 0, 1, 1, 2),
        (2, 1, 1, 1, 1),
        (4, 4, 1, 0, 0),
        (5, 3, 0.5, 0.75, 1),
    ]


def test_a_swiss_keeps_the_plain_buchholz():
    assert [row[:4] for row in LegacySwiss().standings(PLAYERS, PLAYED)] == [
        (1, 2, 1.5, 1.5),
        (2, 0, 1, 2.5),
        (3, 1, 1, 2),
        (4, 4, 1, 1),
        (5, 3, 0.5, 1.5),
    ]
