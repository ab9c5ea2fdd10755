"""Somebody who takes invites only from friends cannot be named by anybody else."""

import pytest

from accounts.tests.test_friends import ask, befriend
from compat.yahtzee.tests import test_yahtzee_api as yahtzee_api
from config.tests.api import expect, refusal, start_game

REFUSAL = "ana takes invites only from friends."


@pytest.fixture(autouse=True)
def friends_only(ana):
    expect(200, ana.patch("/me", json={"invites_from": "friends"}))


def invite(host, guest):
    return host.post("/invites", json={"kind": "pig", "to": [guest.name]})


def test_only_a_friend_can_invite(ana, ben, cleo):
    befriend(ana, ben)
    ask(cleo, ana)
    refused = invite(cleo, ana)
    assert (refusal(refused), refused.json()["detail"]) == ((403, "friends_only"), REFUSAL)
    assert expect(201, invite(ben, ana))["status"] == "pending"


def test_they_can_invite_a_stranger_and_join_an_open_table(ana, ben):
    expect(201, invite(ana, ben))
    assert expect(201, invite(ben, ana))["status"] == "started"
    table = ben.send_json("/invites", 201, kind="pig", open_seats=1)
    assert ana.send_json(f"/invites/{table['id']}/accept")["status"] == "started"


def test_a_stranger_can_accept_a_rematch_but_not_ask_for_one(ana, ben):
    game = start_game("pig", ana, ben)
    ana.resign(game)
    assert refusal(ben.post("/invites", json={"rematch_of": game})) == (403, "friends_only")
    ana.send_json("/invites", 201, rematch_of=game)
    assert ben.send_json("/invites", 201, rematch_of=game)["status"] == "started"


def test_the_dice_api_starts_no_game_against_them_for_a_stranger(ana, ben):
    def start(caller, *names):
        players = dict(zip(["player1Username", "player2Username"], names, strict=True))
        return caller.post(f"{caller.root}/api/games", json=players)

    refused = start(ben, "ana", "ben")
    assert (refused.status_code, REFUSAL in refused.text) == (403, True)
    assert [start(ana, "ana", other).status_code for other in ("ana", "ben")] == [201, 201]
    befriend(ana, ben)
    assert start(ben, "ana", "ben").status_code == 201


def test_the_yahtzee_api_sends_them_no_invite_from_a_stranger(ana, ben):
    assert yahtzee_api.invite(ben, ana, 403) == REFUSAL
