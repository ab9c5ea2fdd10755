import random
from itertools import combinations

import pytest

from tournaments import formats
from tournaments.formats import ROUND_ROBIN, SWISS, Result

OUTCOMES = [(1, 0), (0, 1), (0.5, 0.5), (0, 0)]


@pytest.mark.parametrize("size", formats.SIZES[ROUND_ROBIN])
def test_in_a_round_robin_everybody_meets_everybody_once(size):
    players = range(size)
    count = formats.round_count(ROUND_ROBIN, size, None)
    rounds = [formats.round_robin(players, number) for number in range(1, count + 1)]
    assert all(sorted(p for table in tables for p in table) == list(players) for tables in rounds)
    byes = [(player,) for player in players if size % 2]
    assert sorted(t for tables in rounds for t in tables) == sorted(
        [*combinations(players, 2), *byes]
    )


def test_the_schedule_never_changes_since_records_are_checked_against_it():
    assert [formats.round_robin(range(5), number) for number in (1, 2, 5)] == [
        [(1, 4), (2, 3), (0,)],
        [(0, 1), (3, 4), (2,)],
        [(0, 4), (1, 2), (3,)],
    ]


@pytest.mark.parametrize(
    ("players", "wanted", "rounds"),
    [(4, None, 2), (5, None, 3), (8, None, 3), (9, None, 4), (512, None, 9), (7, 99, 4), (9, 1, 1)],
)
def test_a_swiss_has_enough_rounds_to_find_a_winner(players, wanted, rounds):
    assert formats.round_count(SWISS, players, wanted) == rounds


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


def gaps(tables, points):
    below_all = min(points.values()) - 0.5
    return sum((points[t[0]] - (points[t[1]] if t[1:] else below_all)) ** 2 for t in tables)


@pytest.mark.parametrize("seed", range(60))
def test_a_swiss_pairing_is_the_closest_that_repeats_no_pair_and_no_bye(seed, monkeypatch):
    monkeypatch.setattr(formats, "NEIGHBOURS", 1 + seed % 8)
    rng = random.Random(seed)
    players, results = list(range(rng.randint(4, 9))), []
    while len(players) > 1:
        had = {result.players for result in results}
        allowed = [tables for tables in every_pairing(players) if not had & set(tables)]
        tables = formats.swiss(players, results)
        if not allowed:
            assert tables is None
            return
        points = {
            p: sum(r.points[r.players.index(p)] for r in results if p in r.players) for p in players
        }
        assert set(tables) in [set(each) for each in allowed]
        assert gaps(tables, points) == min(gaps(each, points) for each in allowed)
        results += [Result(t, rng.choice(OUTCOMES) if t[1:] else (1,), bool(t[1:])) for t in tables]
        if rng.random() < 0.3:
            players.remove(rng.choice(players))
    assert formats.swiss(players, results) is None


RESULTS = [
    Result((0, 1), (1, 0), True),
    Result((2, 3), (0.5, 0.5), True),
    Result((4,), (1,), False),
    Result((0, 2), (0, 1), True),
    Result((1, 4), (1, 0), False),
]


def test_ties_go_by_sonneborn_berger_in_a_round_robin():
    assert formats.standings(ROUND_ROBIN, range(5), RESULTS) == [
        (1, 2, 1.5, 1.25, 2),
        (2, 0, 1, 1, 2),
        (2, 1, 1, 1, 1),
        (4, 4, 1, 0, 0),
        (5, 3, 0.5, 0.75, 1),
    ]


def test_ties_go_by_buchholz_in_a_swiss():
    assert [row[:4] for row in formats.standings(SWISS, range(5), RESULTS)] == [
        (1, 2, 1.5, 1.5),
        (2, 0, 1, 2.5),
        (3, 1, 1, 2),
        (4, 4, 1, 1),
        (5, 3, 0.5, 1.5),
    ]
