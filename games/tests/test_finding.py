import pytest
import time_machine

from accounts import removal
from config.tests.api import Api, faulty_fields, refusal, start_game
from core.api import throttles


def ids(client, path, **query):
    return [game["id"] for game in client.everything(path, limit=1, **query)]


def test_lists_show_public_games_and_the_callers_own(ana, ben, cleo, anyone):
    private = start_game("pig", ana, ben)
    over = ana.resign(start_game("pig", ana, ben, public=True))["id"]
    pig, cards = (start_game(kind, ana, ben, public=True) for kind in ("pig", "cucumbers"))
    assert ids(anyone, "/games/live") == [cards, pig]
    assert ids(anyone, "/games/live", kind="pig") == [pig]
    assert ids(anyone, "/users/ANA/games") == ids(cleo, "/users/ana/games") == [cards, pig, over]
    assert ids(ben, "/users/ana/games", kind="pig", status="active") == [pig, private]
    for path in ("/games/live", "/users/ana/games"):
        seen = cleo.fetch(path)["results"][0]
        assert (seen["you"], seen["state"]["hand"]) == (None, None)
        assert faulty_fields(anyone.get(path, params={"kind": "chess"})) == {"kind"}
    assert refusal(anyone.get("/users/nobody/games")) == (404, "not_found")


def test_head_to_head_counts_finished_games_between_the_two(ana, ben, cleo):
    for loser in (ana, ben, ben):
        loser.resign(start_game("pig", ana, ben))
    cleo.resign(start_game("pig", ana, cleo))
    start_game("pig", ana, ben)
    assert ana.fetch("/users/ben/head-to-head") == {"wins": 2, "losses": 1, "ties": 0}
    assert ben.fetch("/users/ana/head-to-head") == {"wins": 1, "losses": 2, "ties": 0}
    assert ana.fetch("/users/ana/head-to-head") == {"wins": 0, "losses": 0, "ties": 0}


def test_recent_opponents_leave_out_the_blocked_and_the_deleted(ana, ben, cleo):
    games = [start_game("pig", ana, other) for other in (ben, cleo, ben)]
    assert [user["username"] for user in ana.everything("/me/opponents")] == ["ben", "cleo"]
    cleo.send_json("/blocks", 201, username="ana")
    removal.erase(user=ben.user)
    assert ana.everything("/me/opponents") == []
    assert [seat["user"].get("deleted") for seat in ana.game(games[0])["seats"]] == [None, True]


@pytest.mark.parametrize(
    ("path", "terms"), [("/games", {"bots": ["easy"]}), ("/invites", {"to": ["ben"]})]
)
def test_a_repeated_request_makes_nothing_new(ana, ben, cleo, path, terms):
    body = {"kind": "yahtzee", "nonce": "n", **terms, **ana.send_json("/commitments", 201)}
    made = ana.send_json(path, 201, **body)
    assert ana.send_json(path, 201, **body) == made
    for change in ({"nonce": "m"}, {"public": True}, {"bots": ["easy"] * 2}, {"kind": "pig"}):
        assert faulty_fields(ana.post(path, json=body | change)) == {"commitment"}
    assert faulty_fields(cleo.post(path, json=body)) == {"commitment"}
    assert ids(ana, path) == [made["id"]]


@pytest.mark.parametrize(
    ("blocker", "blocked", "left"),
    [
        ("ana", "ben", ["ana", None, "cleo"]),
        ("ben", "ana", ["ana", None, "cleo"]),
        ("cleo", "ben", ["ana", "ben", None]),
    ],
)
def test_a_block_at_a_filling_table_unseats_one(request, ana, ben, cleo, blocker, blocked, left):
    path = "/invites/" + ana.send_json("/invites", 201, kind="yahtzee", to=["ben", "cleo"])["id"]
    ben.send_json(f"{path}/accept")
    request.getfixturevalue(blocker).send_json("/blocks", 201, username=blocked)
    table = ana.fetch(path)
    assert table["status"] == "pending"
    assert [seat["user"] and seat["user"]["username"] for seat in table["seats"]] == left
    assert refusal((cleo if left[1] else ben).post(f"{path}/accept")) == (403, "blocked")


def test_a_room_of_200_can_poll_a_table_every_two_seconds(ana, limits):
    table, room = ana.send_json("/invites", 201, kind="pig", open_seats=1), "203.0.113.7"
    with time_machine.travel(table["created_at"], tick=False):
        for _ in range(200 * 30 - 1):
            throttles.spend("anonymous", room)
        assert Api(address=room).fetch(f"/invites/{table['id']}") == table
