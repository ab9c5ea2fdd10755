"""Matches, knockouts and larger tables, with real games."""

import pytest

from config.tests.api import expect
from tournaments import record
from tournaments.tests.helpers import (
    columns,
    game_of,
    lose,
    organise_in_order,
    people,
    scores,
    statuses,
    tables,
    time_out,
    void,
    work,
)


def lose_in_turn(path, *losers):
    for loser in losers:
        lose(loser, path)
        work()


def test_a_match_alternates_seats_and_more_wins_takes_the_point(ana, ben):
    path = organise_in_order(ana, ana, ben, games=3)
    lose_in_turn(path, ben, ben, ana)
    [pairing] = ana.everything(f"{path}/pairings")
    nonces = [ana.game(key)["fairness"]["nonces"] for key in pairing["games"]]
    assert nonces == [["ben", "ana"], ["ana", "ben"], ["ben", "ana"]]
    assert [outcome["points"] for outcome in pairing["outcomes"]] == [[0, 1], [0, 1], [1, 0]]
    assert (pairing["wins"], pairing["points"]) == ([1, 2], [0, 1])
    assert pairing["game"] == pairing["games"][-1]


def test_a_void_of_an_earlier_game_leaves_the_live_one_alone(ana, ben):
    path = organise_in_order(ana, ana, ben, games=2)
    first = game_of(ana, path)
    lose_in_turn(path, ana)
    void(first.pk)
    assert columns(ana, path, "status", "wins") == [["playing", [0, 0]]]
    lose_in_turn(path, ben)
    assert scores(ana, path) == [(1, "ana", 1), (2, "ben", 0)]


def test_cancelling_lets_a_game_end_but_not_its_match_go_on(ana, ben):
    path = organise_in_order(ana, ana, ben, games=3, format="knockout")
    expect(204, ana.delete(path))
    lose_in_turn(path, ben)
    assert columns(ana, path, "status", "points", "wins") == [["cancelled", [0, 0], [1, 0]]]
    record.verify(ana.fetch(f"{path}/record"))


def test_a_knockout_of_six_with_a_no_show_and_a_removal(ana):
    p0, _, p2, p3, p4, p5 = players = people(6)
    path = organise_in_order(ana, *players, format="knockout", games=3)
    assert columns(ana, path, "status", "slot") == [
        ["playing", 3],
        ["playing", 1],
        ["bye", 0],
        ["bye", 2],
    ]
    time_out(path, p2)
    lose_in_turn(path, p4, p4)
    assert columns(ana, path, "wins", round=1)[:2] == [[[0, 1]], [[2, 0]]]
    ana.send_json(f"{path}/leave", username="p1")
    lose_in_turn(path, p5, p0, p3, p0, p5, p5)
    assert columns(ana, path, "wins", "absent", "points", round=2)[1] == [
        [1, 0],
        [True, False],
        [0, 1],
    ]
    assert statuses(ana, path) == [
        (1, "p3", "playing"),
        (2, "p5", "out"),
        (3, "p0", "out"),
        (4, "p2", "out"),
        (4, "p4", "out"),
        (None, "p1", "removed"),
    ]
    record.verify(ana.fetch(f"{path}/record"))


def test_a_knockout_that_stays_tied_is_decided_by_the_draw(ana, ben):
    path = organise_in_order(ana, ana, ben, format="knockout")
    for _ in range(4):
        void(game_of(ana, path).pk)
        work()
    assert columns(ana, path, "status", "points", "by_draw") == [["voided", [1, 0], True]]
    assert ana.fetch(path)["status"] == "finished"


def test_a_void_reopens_a_knockout_match_only_until_the_next_round_is_paired(ana):
    _, p1, p2 = players = people(3)
    path = organise_in_order(ana, *players, format="knockout", pause=True)
    first = game_of(p1, path)
    lose_in_turn(path, p2)
    void(first.pk)
    work()
    assert ana.fetch(path)["paused_until"] is None
    second = game_of(p1, path)
    lose_in_turn(path, p1)
    ana.send_json(f"{path}/start")
    void(second.pk)
    work()
    assert columns(ana, path, "status", "points", "by_draw")[0] == ["voided", [0, 1], False]
    assert tables(ana, path, round=2) == [(["p0", "p2"], None)]


def test_a_larger_table_scores_by_places_and_notes_an_early_time_out(ana):
    p0, _, p2, p3 = players = people(4)
    path = organise_in_order(ana, *players, format="swiss", kind="cucumbers", table_size=4)
    time_out(path, p3)
    p3.send_json(f"{path}/leave")
    lose(p0, path)
    lose(p2, path)
    [pairing] = ana.everything(f"{path}/pairings")
    assert pairing["points"] == pytest.approx([1 / 3, 1, 2 / 3, 0])
    assert pairing["outcomes"][0]["timed_out"] == [False, False, False, True]
    work()
    assert tables(ana, path, round=2) == [(["p1", "p0", "p2"], None)]
