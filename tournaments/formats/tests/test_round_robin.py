from collections import Counter
from itertools import combinations

import pytest

from tournaments.formats import Pairing
from tournaments.formats.round_robin import RoundRobin
from tournaments.formats.tests.helpers import field, history


def schedule(size):
    return [
        RoundRobin().tables(field(size), [Pairing(past, (0, 1))] if past else [])
        for past in range(RoundRobin().round_count(size))
    ]


def rows(players, pairings):
    return [row[:4] for row in RoundRobin().standings(players, pairings)]


@pytest.mark.parametrize("size", [*range(2, 14), 63, 64])
def test_everybody_meets_everybody_once_and_seats_are_balanced_after_every_round(size):
    tables, balance = [], Counter()
    for round in schedule(size):
        tables += [tuple(sorted(table)) for table in round]
        balance.update(table[0] for table in round if table[1:])
        balance.subtract(table[1] for table in round if table[1:])
        assert set(balance.values()) <= {-1, 0, 1}
    byes = [(player,) for player in range(size) if size % 2]
    assert sorted(tables) == sorted([*combinations(range(size), 2), *byes])


def test_the_schedule_never_changes_since_records_are_checked_against_it():
    assert schedule(4) == [[(3, 0), (1, 2)], [(0, 1), (2, 3)], [(2, 0), (3, 1)]]
    assert schedule(5)[:2] == [[(1, 4), (2, 3), (0,)], [(0, 1), (4, 2), (3,)]]


def test_sonneborn_berger_agrees_with_fide():
    """Exercise 14 of Mario Held's "Exercises in Tie-Breaking", written for C.07 of 2023."""
    played = history(
        "1=5 2+6 3+4", "1+2 6-3 5+4", "3-1 2+5 4=6", "1-4 2=3 6>5", "6-1 4-2 3+5", first=1
    )
    assert rows(field(6), played) == [
        (1, 0, 3.5, 9.25),
        (2, 1, 3.5, 6.25),
        (2, 2, 3.5, 6.25),
        (4, 3, 1.5, 4.25),
        (5, 4, 1.5, 3.25),
        (6, 5, 1.5, 2.25),
    ]


def test_the_results_of_somebody_who_leaves_early_count_for_nobody():
    played = history("3+0 1+2", "0+1 2>3", "2-0 1>3")
    standings = RoundRobin().standings(field(4, left=[3]), played)
    assert [(row.rank, row.player, row.points, row.annulled) for row in standings] == [
        (1, 0, 2, False),
        (2, 1, 1, False),
        (3, 2, 0, False),
        (3, 3, 0, True),
    ]


def test_the_results_of_somebody_who_leaves_after_half_stand():
    played = history("4+0", "4-1", "2>4", "3>4")
    points = {player: points for _, player, points, _ in rows(field(5, left=[4]), played)}
    assert points == {0: 0, 1: 1, 2: 1, 3: 1, 4: 1}


def test_a_ban_after_the_end_changes_no_points_however_little_was_played():
    played = history("0>3 1>2", "0+1 2>3", "0>2 1>3")
    before = rows(field(4, left=[2, 3]), played)
    after = rows(field(4, left=[2, 3], banned=[1]), played)
    assert before[0] == after[0] == (1, 0, 1, 0)
    assert after[-1] == (None, 1, 0, 0)
