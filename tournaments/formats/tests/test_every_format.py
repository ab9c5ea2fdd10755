"""What holds in every format, whoever withdraws, comes late or has a game voided."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.rules.chance import Chance
from tournaments.formats import FORMATS, draw_order, exact, shares
from tournaments.formats.tests.helpers import random_rounds

TERMS = [format(games=games) for format in FORMATS.values() for games in (1, 2, 3)] + [
    format(table_size=size, seatable=seatable)
    for format in FORMATS.values()
    for size, seatable in [(3, range(2, 8)), (4, range(2, 8)), (4, range(3, 5)), (5, [5])]
    if format.takes_tables
]


@pytest.mark.parametrize("format", TERMS, ids=repr)
@settings(max_examples=25, deadline=None)
@given(more=st.integers(0, 11), rng=st.randoms(use_true_random=True))
def test_every_round_is_in_order(format, more, rng):
    for players, pairings, tables in random_rounds(format, format.sizes[0] + more, rng):
        rows = format.standings(players, pairings)
        check_standings(rows, players)
        if tables:
            check_tables(format, tables, rows)
            assert format.tables(players, pairings) == tables
    for pairing in pairings:
        assert len(pairing.points) == len(pairing.players)
        assert all(0 <= points <= 1 for points in pairing.points)
        assert exact([float(points) for points in pairing.points]) == pairing.points
        if len(pairing.players) == len(pairing.present):
            assert sum(pairing.points) in (0, len(pairing.players) / 2)


def check_tables(format, tables, rows):
    seated = Counter(player for table in tables for player in table)
    assert set(seated.values()) == {1}
    assert {row.player for row in rows if row.status == "playing"} <= set(seated)
    assert not any(row.player in seated for row in rows if row.status == "out")
    games = [table for table in tables if len(table) > 1]
    assert tables[: len(games)] == sorted(games, key=min)
    assert all(len(table) <= format.table_size and len(table) in format.seatable for table in games)
    assert max(map(len, games)) - min(map(len, games)) <= 1


def check_standings(rows, players):
    assert sorted(row.player for row in rows) == list(range(len(players)))
    ranked = [row for row in rows if row.status not in ("removed", "banned")]
    assert [row.rank for row in rows[len(ranked) :]] == [None] * (len(rows) - len(ranked))
    for place, row in enumerate(ranked, 1):
        assert row.rank == 1 + sum(other.rank < row.rank for other in ranked) <= place
    for row in rows:
        if players[row.player] == ("withdrawn", False):
            assert (row.points, row.annulled) == (0, True)


@pytest.mark.parametrize("format", [f for f in TERMS if f.name != "round_robin"], ids=repr)
@settings(max_examples=10, deadline=None)
@given(rng=st.randoms(use_true_random=True))
def test_seat_0_goes_to_whoever_has_had_it_least_and_the_rest_go_by_the_draw(format, rng):
    for _, pairings, tables in random_rounds(format, 11, rng):
        had = Counter(game.players[0] for pairing in pairings for game in pairing.outcomes)
        for first, *others in tables or ():
            assert all((had[first], first) < (had[other], other) for other in others)
            assert others == sorted(others)


def test_the_draw_is_a_shuffle_under_the_label_order_and_latecomers_follow_it():
    secret, nonces = "ab" * 32, ["ana", "", "cy", "di", "eve"]
    drawn = Chance(secret, nonces).draw("order").shuffled(range(5))
    assert drawn != sorted(drawn)
    assert draw_order(secret, nonces) == drawn
    assert draw_order(secret, nonces, latecomers=2) == [*drawn, 5, 6]


def test_shares_survive_being_stored_as_floats():
    for size in range(2, 33):
        points = shares([place // 2 for place in range(size)])
        assert exact([float(each) for each in points]) == points
