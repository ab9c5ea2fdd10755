import random
from collections import Counter
from fractions import Fraction
from itertools import combinations

import pytest

from tournaments.formats import Player, swiss_pairs, swiss_tables
from tournaments.formats.standings import totals
from tournaments.formats.swiss import Swiss
from tournaments.formats.tests.helpers import at_table, field, history, random_rounds


@pytest.mark.parametrize(
    ("players", "wanted", "rounds"),
    [(4, None, 2), (5, None, 3), (8, None, 3), (9, None, 4), (512, None, 9), (7, 99, 4), (9, 1, 1)],
)
def test_it_has_enough_rounds_to_find_a_winner(players, wanted, rounds):
    assert Swiss().round_count(players, wanted) == rounds


def test_latecomers_can_join_until_more_than_half_of_the_rounds_are_paired():
    assert [paired for paired in range(1, 6) if Swiss().takes_latecomers(paired, 4)] == [1, 2]
    assert [paired for paired in range(1, 6) if Swiss().takes_latecomers(paired, 3)] == [1]


def every_pairing(players):
    if not players:
        yield []
    elif len(players) % 2:
        for bye in players:
            yield from ([*rest, (bye,)] for rest in every_pairing([p for p in players if p != bye]))
    else:
        for other in players[1:]:
            others = [p for p in players[1:] if p != other]
            yield from ([(players[0], other), *rest] for rest in every_pairing(others))


def flaws(tables, scores, missed):
    """What is wrong with a pairing, the worst first."""
    first, second, *others = sorted(scores, key=scores.get, reverse=True)
    clear = others and scores[second] > scores[others[0]]
    floor = min(scores.values()) - 0.5
    ends = [sorted([scores[p] - floor for p in table] + [0])[-2:] for table in tables]
    return (
        any((player,) in tables for player in missed),
        bool(clear) and {first, second} not in map(set, tables),
        sum((high - low) ** 2 * high for low, high in ends),
    )


@pytest.mark.parametrize("seed", range(60))
@pytest.mark.parametrize(("reach", "compared"), [(swiss_pairs.NEIGHBOURS, 3), (1, 2)])
def test_a_pairing_is_the_best_that_repeats_no_pair_and_no_bye(seed, reach, compared, monkeypatch):
    monkeypatch.setattr(swiss_pairs, "NEIGHBOURS", reach)
    rng = random.Random(seed)
    for players, pairings, _ in random_rounds(Swiss(), rng.randint(4, 7), rng, rounds=6):
        points = totals(len(players), pairings)
        scores = {n: points[n] for n, each in enumerate(players) if each.status == "playing"}
        missed = [player for player in scores if rng.random() < 0.4]
        had = {tuple(sorted(pairing.players)) for pairing in pairings}
        allowed = [set(each) for each in every_pairing(list(scores)) if had.isdisjoint(each)]
        tables = swiss_pairs.pair(scores, pairings, missed)
        if len(scores) < 2 or not allowed:
            assert tables is None
        else:
            assert {tuple(sorted(table)) for table in tables} in allowed
            best = min(flaws(each, scores, missed) for each in allowed)
            assert flaws(tables, scores, missed)[:compared] == best[:compared]


@pytest.mark.parametrize("table_size", [2, 4])
def test_the_largest_field_is_paired(table_size):
    *_, (_, pairings, _) = random_rounds(Swiss(table_size=table_size), 511, random.Random(1), 4)
    meetings = Counter(pair for p in pairings for pair in combinations(sorted(p.players), 2))
    assert pairings[-1].round == 4
    assert meetings.total() - len(meetings) <= (0 if table_size == 2 else len(meetings) // 100)


@pytest.mark.parametrize("before", ["0=1 2t4 3", "0=1 2>4 3", "0=1 2=3"])
def test_a_time_out_a_forfeit_or_coming_late_does_not_earn_the_bye(before):
    assert Swiss().tables(field(5), history(before))[-1] in [(0,), (1,), (2,), (3,)]


def test_the_bye_goes_to_a_winner_if_every_loser_missed_their_game():
    assert Swiss().tables(field(5), history("0t1 2t3 4"))[-1] in [(0,), (2,)]


def test_a_latecomer_can_have_the_bye_once_they_have_played():
    played = history("0+1 2+3", "0+2 3+4 1")
    assert Swiss().tables(field(5), played)[-1] == (4,)


@pytest.mark.parametrize(
    ("players", "allowed", "sizes"),
    [
        (11, [2, 3, 4], [4, 4, 3]),
        (9, [2, 3, 4], [3, 3, 3]),
        (5, [2, 3, 4], [3, 2]),
        (4, [2, 3], [2, 2]),
        (5, [3, 4], [4]),
        (11, [4], [4, 4]),
        (6, [2, 4], [2, 2, 2]),
        (2, [3, 4], []),
        (1, [2, 3], []),
    ],
)
def test_there_are_the_fewest_tables_and_their_sizes_differ_by_at_most_one(players, allowed, sizes):
    assert swiss_tables.table_sizes(players, allowed) == sizes


def test_players_are_seated_by_score():
    played = [at_table(1, (n, n + 1, n + 2), [1, 2, 3]) for n in (0, 3, 6)]
    assert Swiss(table_size=3).tables(field(9), played) == [(0, 3, 6), (1, 4, 7), (2, 5, 8)]


def test_players_on_the_same_score_are_moved_to_meet_new_rivals():
    played = [at_table(1, (n, n + 1, n + 2), [1, 1, 1]) for n in (0, 3, 6)]
    tables = Swiss(table_size=3).tables(field(9), played)
    assert [sorted(player // 3 for player in table) for table in tables] == [[0, 1, 2]] * 3


def test_two_clear_leaders_share_a_table_however_often_they_have_met():
    scores = dict(enumerate(map(Fraction, [1.25, 1.25, 1, 1, 1, 1])))
    tables = swiss_tables.group(scores, [at_table(1, (0, 1, 2), [1, 1, 1])], (), [2, 3])
    assert {0, 1} < set(tables[0])
    assert 2 not in tables[0]


def test_at_tables_the_bye_goes_to_the_lowest_who_has_had_none_and_missed_nothing():
    swiss = Swiss(table_size=4, seatable=[4])
    played = [at_table(1, (0, 1, 2, 3), [1, 2, 3, 4]), *history("4")]
    assert swiss.tables(field(5), played)[-1] == (3,)
    assert swiss.tables(field(6), played)[-2:] == [(2,), (3,)]


def test_buchholz_agrees_with_fide():
    """The Swiss of Mario Held's "Exercises in Tie-Breaking", written for C.07 of 2023."""
    played = history(
        "1+9 10-2 3=11 12-4 5-13 14+6 7+15 16=8",
        "13=1 2+7 6-3 11-16 15+5 8+14 9-10 4h 12",
        "1=2 3+8 4+13 16+7 5+11 12>14 10-15 6 9h",
        "2+16 15-1 4=3 6+10 7=5 8+13 11>9",
        "3=2 1=4 16+15 8-6 5+10 11+7 13-14 9",
        first=1,
    )
    rows = sorted(Swiss().standings(field(16, left=[11]), played), key=lambda row: row.player)
    points = "3.5 4 3.5 3.5 2.5 3 1.5 2.5 1.5 1 2.5 2 1.5 2 2 3.5"
    buchholz = "12.5 13 15.5 15 8.5 12 14.5 13.5 9 13 13.5 11.5 14 11 12 12.5"
    assert [row.points for row in rows] == [Fraction(each) for each in points.split()]
    assert [row.tiebreak for row in rows] == [Fraction(each) for each in buchholz.split()]


def test_at_a_larger_table_a_round_adds_the_mean_of_the_rivals_points():
    rows = Swiss(table_size=4).standings(field(4), [at_table(1, (0, 1, 2, 3), [1, 2, 3, 4])])
    assert [row.tiebreak for row in rows] == [Fraction(ninths, 9) for ninths in (3, 4, 5, 6)]


def test_a_round_that_is_still_being_played_adds_nothing():
    rows = Swiss().standings(field(4), history("0+1 2+3", "0?2 1?3"))
    assert [row[:5] for row in rows[1:3]] == [(1, 2, 1, 0, 1), (3, 1, 0, 1, 1)]


def test_a_no_show_loses_the_point_of_their_bye():
    players = [*field(4), Player("withdrawn", moved=False)]
    rows = Swiss().standings(players, history("0+1 2+3 4", "0t4 2+1 3", "2t4 0+3 1"))
    assert (rows[-1].player, rows[-1].points, rows[-1].annulled) == (4, 0, True)


def test_a_row_says_whether_the_tie_break_placed_it():
    rows = Swiss().standings(field(5), history("0+1 2+3 4"))
    assert [(row.rank, row.player, row.by_tiebreak) for row in rows] == [
        (1, 4, True),
        (2, 0, True),
        (2, 2, True),
        (4, 1, False),
        (4, 3, False),
    ]


def test_a_voided_game_is_a_meeting_but_was_not_played():
    rows = Swiss().standings(field(4), history("0v1 2+3", "0+2 1+3"))
    assert [(row.player, row.tiebreak, row.played) for row in rows[:2]] == [(0, 2, 1), (1, 1, 1)]
