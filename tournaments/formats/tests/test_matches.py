from fractions import Fraction

import pytest

from tournaments.formats import Outcome, shares
from tournaments.formats.knockout import Knockout
from tournaments.formats.swiss import Swiss
from tournaments.formats.tests.helpers import game

TABLE = (1, 0)
"""The one with the worse draw has seat 0, so that the seat and the draw cannot be confused."""


def games(results):
    """Player 1's results, with the seats alternating. With "t" player 1 runs out of time."""
    outcomes = []
    for number, result in enumerate(results):
        played = game("-", TABLE, late=[1]) if result == "t" else game(result, TABLE)
        swapped = played._replace(players=played.players[::-1], points=played.points[::-1])
        outcomes.append(swapped if number % 2 else played)
    return outcomes


def test_the_games_of_a_match_alternate():
    assert [Swiss(games=3).seats(TABLE, n) for n in (1, 2, 3)] == [(1, 0), (0, 1), (1, 0)]


@pytest.mark.parametrize(
    ("results", "absent", "points"),
    [
        ("", [], None),
        ("++", [], None),
        ("++-", [], (1, 0)),
        ("==-", [], (0, 1)),
        ("+=-", [], (0.5, 0.5)),
        ("+v-", [], (0.5, 0.5)),
        ("vvv", [], (0, 0)),
        ("t", [], (0, 1)),
        ("+t", [], (0, 1)),
        ("++t", [], (1, 0)),
        ("", [0], (1, 0)),
        ("", [0, 1], (0, 0)),
        ("", [7], None),
        ("+", [1], (0, 1)),
        ("++", [1], (1, 0)),
    ],
)
def test_more_wins_takes_a_match_of_three(results, absent, points):
    assert Swiss(games=3).points(TABLE, games(results), absent) == points


@pytest.mark.parametrize(
    ("length", "results", "absent", "points"),
    [
        (3, "++", [], (1, 0)),
        (3, "+=", [], None),
        (3, "+==", [], (1, 0)),
        (3, "+=-", [], None),
        (3, "+=-+", [], (1, 0)),
        (3, "+=-==", [], None),
        (3, "+=-===", [], (0, 1)),
        (1, "v", [], None),
        (1, "vvvv", [], (0, 1)),
        (1, "=", [0], (1, 0)),
        (2, "+t", [], (0, 1)),
        (2, "-", [0], (1, 0)),
        (99, "+t", [], (0, 1)),
        (3, "", [0], (1, 0)),
        (3, "", [0, 1], (0, 1)),
    ],
)
def test_a_knockout_match_goes_on_until_it_has_a_winner(length, results, absent, points):
    assert Knockout(games=length).points(TABLE, games(results), absent) == points


def test_the_draw_decides_a_knockout_game_that_both_players_miss():
    missed = Outcome(TABLE, (0, 0), late=TABLE)
    assert Knockout(games=3).points(TABLE, [missed]) == (0, 1)


def test_a_voided_time_out_forfeits_nothing():
    assert Swiss(games=3).points(TABLE, [game("v", TABLE, late=[1])]) is None


def test_a_closed_pairing_is_decided_as_it_stands():
    assert Swiss(games=3).points(TABLE, games("+"), closed=True) == (1, 0)
    assert Knockout(games=3).points(TABLE, games("+v"), closed=True) == (1, 0)
    assert Knockout().points(TABLE, games("v"), closed=True) == (0, 1)
    assert Swiss(table_size=3).points((0, 1, 2), [], closed=True) == (0, 0, 0)


def test_a_seat_scores_the_share_of_its_rivals_that_it_placed_above():
    assert shares([2, 1, 4, 3]) == (Fraction(2, 3), 1, 0, Fraction(1, 3))
    assert shares([1, 1, 3, 3]) == (Fraction(5, 6), Fraction(5, 6), Fraction(1, 6), Fraction(1, 6))


def test_a_table_plays_without_the_absent_who_place_last():
    swiss, table = Swiss(table_size=4), (2, 0, 1, 3)
    assert swiss.points(table, [], absent=[0]) is None
    assert swiss.seats(table, 1, absent=[0]) == (2, 1, 3)
    played = Outcome((2, 1, 3), shares([3, 1, 2]))
    assert swiss.points(table, [played], absent=[0, 1]) == (Fraction(1, 3), 0, 1, Fraction(2, 3))


def test_those_who_are_too_few_to_play_tie():
    swiss = Swiss(table_size=3, seatable=[3])
    assert swiss.points((0, 1, 2), [], absent=[1]) == (0.75, 0, 0.75)
    assert swiss.points((0, 1, 2), [], absent=[0, 1]) == (0, 0, 1)
