"""Leaving, removals and bans, and coming back from them."""

import pytest

from accounts import removal
from config.tests.api import refusal
from tournaments import withdrawals
from tournaments.tests.helpers import (
    lose,
    organise,
    organise_in_order,
    people,
    play_out,
    statuses,
    tables,
    work,
)


def removed(organiser, path):
    return [user["username"] for user in organiser.everything(f"{path}/removed")]


def test_leaving_resigns_and_removal_lets_the_game_be_played_out(ana):
    p0, p1, p2, p3 = people(4)
    path = organise_in_order(ana, p0, p1, p2, p3)
    assert p3.send_json(f"{path}/leave")["you"]["withdrawn"] == "left"
    ana.send_json(f"{path}/leave", username="p2")
    assert tables(ana, path) == [(["p3", "p0"], [0, 1]), (["p1", "p2"], None)]
    assert refusal(p3.post(f"{path}/join")) == (409, "tournament_closed")
    lose(p1, path)
    play_out(path, p0, p1)
    assert tables(ana, path)[2:] == [
        (["p0", "p1"], [1, 0]),
        (["p2", "p3"], [0, 0]),
        (["p2", "p0"], [0, 1]),
        (["p3", "p1"], [0, 1]),
    ]
    rows = statuses(ana, path)
    assert (rows[0], rows[-1]) == ((1, "p0", "playing"), (None, "p2", "removed"))


def test_a_removed_player_joins_again_only_when_the_organiser_lets_them(ana, ben):
    path = organise(ana, ben, start=False)
    for _ in range(2):
        assert ana.send_json(f"{path}/leave", username="ben")["players"] == 0
    assert (ben.fetch(path)["you_were_removed"], removed(ana, path)) == (True, ["ben"])
    assert refusal(ben.post(f"{path}/join")) == (403, "removed")
    own_request = ben.post(f"{path}/readmit", json={"username": "ben"})
    assert refusal(own_request) == (403, "not_the_organiser")
    assert refusal(ana.post(f"{path}/readmit", json={"username": "nobody"})) == (404, "not_found")
    for _ in range(2):
        ana.send_json(f"{path}/readmit", username="BEN")
    joined = ben.send_json(f"{path}/join")
    assert (joined["players"], joined["you_were_removed"], removed(ana, path)) == (1, False, [])


def test_only_the_latest_removals_are_remembered(ana, monkeypatch):
    monkeypatch.setattr(withdrawals, "MAX_REMOVALS", 2)
    path = organise(ana, *people(3), start=False)
    for name in ("p0", "p1", "p2"):
        ana.send_json(f"{path}/leave", username=name)
    assert removed(ana, path) == ["p2", "p1"]


def test_a_player_who_is_let_back_plays_on_unless_they_have_gone_anyway(ana):
    p0, p1, p2, p3 = players = people(4)
    path = organise_in_order(ana, *players)
    p1.send_json(f"{path}/leave")
    for player in players:
        ana.send_json(f"{path}/leave", username=player.name)
    removal.ban(user=p2.user)
    removal.ban(user=p3.user)
    removal.unban(user=p3.user)
    for player in players:
        ana.send_json(f"{path}/readmit", username=player.name)
    assert {name: status for _, name, status in statuses(ana, path)} == {
        "p0": "playing",
        "p1": "left",
        "p2": "banned",
        "p3": "playing",
    }
    work()
    assert tables(p0, path, round=2) == [(["p0", "p1"], [1, 0]), (["p2", "p3"], [0, 1])]


@pytest.mark.parametrize("format", ["round_robin", "knockout"])
def test_a_ban_after_the_end_takes_the_place_and_an_unban_gives_it_back(ana, ben, cleo, format):
    path = organise(cleo, ana, ben, format=format)
    play_out(path, ana, ben)
    before = statuses(cleo, path)
    removal.ban(user=ana.user)
    assert [row[:2] for row in statuses(cleo, path)] == [(1, "ben"), (None, "ana")]
    removal.unban(user=ana.user)
    assert statuses(cleo, path) == before
    removal.ban(user=ana.user)
    removal.erase(user=ana.user)
    assert statuses(cleo, path)[-1][::2] == (None, "banned")
