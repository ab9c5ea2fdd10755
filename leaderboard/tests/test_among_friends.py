import pytest

from accounts.tests.test_friends import ask, befriend
from config.tests.api import Api, expect, faulty_fields, refusal
from leaderboard.tests.factories import StandingFactory
from leaderboard.tests.test_boards import beat

BOARD = "/leaderboards/pig"


def places(rows):
    return [(row["rank"], row["user"]["username"]) for row in rows]


@pytest.mark.parametrize("by", ["rating", "wins"])
def test_friends_are_ranked_among_themselves(ana, ben, cleo, by):
    dan, eve = Api.new_user("dan"), Api.new_user("eve")
    for player, value in [(eve, 9), (ben, 7), (cleo, 7), (ana, 5), (dan, 3)]:
        StandingFactory(user=player.user, **{by: value})
    befriend(ana, ben, cleo, dan)
    ask(ana, eve)
    rows = ana.everything(BOARD, by=by, among="friends", limit=1)
    assert places(rows) == [(1, "ben"), (1, "cleo"), (3, "ana"), (4, "dan")]
    assert ana.fetch(BOARD, by=by, among="friends", limit=1)["me"] == rows[2]


def test_games_between_pages_bring_in_no_stranger_and_repeat_nobody(ana, ben, cleo):
    befriend(ana, ben)
    beat(ana, ben)
    beat(ben, cleo)
    before = ana.fetch(BOARD, among="friends")["results"]
    first = ana.fetch(BOARD, among="friends", limit=1)
    for _ in range(3):
        beat(cleo, ana)
    assert first["results"] + ana.everything(first["next"]) == before
    assert faulty_fields(ben.get(first["next"])) == {"cursor"}


def test_it_needs_a_token(anyone):
    assert refusal(anyone.get(BOARD, params={"among": "friends"})) == (401, "not_authenticated")
    assert expect(200, anyone.get(BOARD))["results"] == []
