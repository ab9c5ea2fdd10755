"""No row of a board comes twice, whatever happens between its pages."""

import random
from uuid import UUID

import pytest
import time_machine
from django.db import connection
from django.test.utils import CaptureQueriesContext

from config.tests.api import Api, expect, faulty_fields
from games.services import playing
from leaderboard import paging, replay
from leaderboard.models import Standing
from leaderboard.tests.test_boards import beat, board


@pytest.fixture
def players(db):
    people = [Api.new_user(f"p{number}") for number in range(6)]
    for winner, loser in [(0, 1), (2, 3), (4, 5), (0, 2)]:
        beat(people[winner], people[loser])
    return people


def pages(between, **query):
    reader = Api()
    page = reader.fetch("/leaderboards/pig", **query)
    rows = page["results"]
    while page["next"]:
        between()
        page = expect(200, reader.get(page["next"]))
        rows += page["results"]
    return [(row["rank"], row["user"]["username"], row["value"]) for row in rows]


@pytest.mark.parametrize("limit", [1, 2, 4])
def test_every_page_has_the_ratings_of_the_first(players, limit):
    before, rng, newcomer = board(), random.Random(limit), Api.new_user("new")

    def play():
        beat(newcomer, players[0])
        for _ in range(2):
            beat(*rng.sample(players, 2))

    assert pages(play, limit=limit) == before
    assert board() != before


def test_a_winner_does_not_come_twice_by_wins(players):
    names = [row[1] for row in pages(lambda: beat(players[0], players[1]), by="wins", limit=1)]
    assert names == ["p0", "p2", "p4"]


def test_the_pages_of_a_week_stay_in_that_week(db):
    with time_machine.travel("2027-01-03 23:59:30Z", tick=False) as clock:
        ana, ben, cleo = (Api.new_user(name) for name in ("ana", "ben", "cleo"))
        beat(ana, ben)
        beat(ben, ana)

        def next_week():
            clock.shift(60)
            beat(cleo, ana)

        assert pages(next_week, by="wins", period="week", limit=1) == [(1, "ana", 1), (1, "ben", 1)]


@pytest.mark.parametrize("change", ["void", "rebuild", "many games"])
def test_a_cursor_that_cannot_be_kept_is_refused(players, anyone, monkeypatch, change):
    game = beat(players[0], players[1])
    following = anyone.fetch("/leaderboards/pig", limit=1)["next"]
    replay.rebuild("pig")
    expect(200, anyone.get(following))
    if change == "void":
        with playing.locked(UUID(game)) as locked:
            playing.halt(locked, "voided")
    elif change == "rebuild":
        Standing.objects.filter(user=players[0].user, period="all").update(mu=99)
        replay.rebuild("pig")
    else:
        monkeypatch.setattr(paging, "MAX_LATER_RESULTS", 1)
        beat(players[0], players[1])
    refused = anyone.get(following)
    assert (faulty_fields(refused), "from the top" in refused.text) == ({"cursor"}, True)


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL plans by a table's size.")
def test_a_page_never_sorts_the_whole_board(players):
    with CaptureQueriesContext(connection) as queries:
        pages(lambda: None, limit=4)
    reads = [query["sql"] for query in queries if 'FROM "leaderboard_standing"' in query["sql"]]
    plans = [str(connection.cursor().execute(f"EXPLAIN QUERY PLAN {q}").fetchall()) for q in reads]
    assert plans
    assert [plan for plan in plans if "board_by" in plan and "B-TREE" in plan] == []
