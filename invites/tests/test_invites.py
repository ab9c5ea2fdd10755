from datetime import datetime, timedelta
from functools import partial

import pytest
import time_machine
from django.utils import timezone

from accounts import removal
from config.tests.api import Api, at_once, expect, faulty_fields, refusal, start_game
from games.models import Game
from invites.models import Invite


def invite(host, kind="yahtzee", **terms):
    return f"/invites/{host.send_json('/invites', 201, kind=kind, **terms)['id']}"


def test_the_game_starts_when_the_last_seat_is_taken(ana, ben, cleo):
    path = invite(ana, to=["CLEO", "ben"], nonce="first")
    waiting = ben.post(f"{path}/accept", json={"nonce": "third"})
    assert [seat["status"] for seat in waiting.json()["seats"]] == [
        "accepted",
        "invited",
        "accepted",
    ]
    assert (waiting.json()["game"], waiting.json()["ranked"]) == (None, True)
    assert "first" not in waiting.text + cleo.get(path).text

    started = cleo.send_json(f"{path}/accept")
    game = ana.game(started["game"])
    assert started["status"] == "started"
    assert [seat["user"]["username"] for seat in game["seats"]] == ["ana", "cleo", "ben"]
    assert game["fairness"]["nonces"] == ["first", "", "third"]
    assert game["fairness"]["commitment"] == started["commitment"]
    deadline = datetime.fromisoformat(game["seats"][0]["deadline"])
    assert deadline - datetime.fromisoformat(game["updated_at"]) == timedelta(days=3)
    assert Invite.objects.get().secret == ""


def test_accepting_again_changes_nothing(ana, ben):
    path = invite(ana, to=["ben"])
    first = ben.send_json(f"{path}/accept", nonce="one")
    assert ben.send_json(f"{path}/accept", nonce="two") == first
    assert ben.game(first["game"])["fairness"]["nonces"] == ["", "one"]


@pytest.mark.parametrize(
    ("terms", "field"),
    [
        ({}, "to"),
        ({"to": ["Ana"]}, "to"),
        ({"to": ["nobody"]}, "to"),
        ({"to": ["ben", "BEN"]}, "to"),
        ({"to": ["ben", "cleo"], "kind": "pig"}, "to"),
        ({"to": ["ben"], "turn_seconds": 4}, "turn_seconds"),
        ({"to": ["ben"], "turn_seconds": 14 * 86400 + 1}, "turn_seconds"),
    ],
)
def test_an_unsound_table_is_refused(ana, ben, cleo, terms, field):
    assert faulty_fields(ana.post("/invites", json={"kind": "yahtzee", **terms})) == {field}


def test_the_host_cannot_take_the_guests_seat(ana, ben):
    assert refusal(ana.post(f"{invite(ana, to=['ben'])}/accept")) == (409, "own_invite")


def test_a_stranger_cannot_see_or_touch_an_invite(ana, ben, cleo):
    path = invite(ana, to=["ben"])
    for response in (cleo.get(path), cleo.post(f"{path}/accept"), cleo.delete(path)):
        assert refusal(response) == (404, "not_found")


@pytest.mark.parametrize(("leaver", "status"), [("ana", "cancelled"), ("ben", "declined")])
def test_leaving_ends_the_invite(request, ana, ben, cleo, leaver, status):
    path = invite(ana, to=["ben", "cleo"])
    expect(204, request.getfixturevalue(leaver).delete(path))
    assert request.getfixturevalue(leaver).send_json(f"{path}/decline")["status"] == status
    assert refusal(cleo.post(f"{path}/accept")) == (409, "invite_closed")


def test_a_started_game_cannot_be_cancelled(ana, ben):
    path = invite(ana, to=["ben"])
    ben.send_json(f"{path}/accept")
    assert refusal(ana.delete(path)) == (409, "invite_closed")


def test_an_invite_expires_after_a_week(ana, ben):
    path = invite(ana, to=["ben"])
    with time_machine.travel(timezone.now() + timedelta(days=7, seconds=1)):
        ben = Api.of(ben.user)
        assert refusal(ben.post(f"{path}/accept")) == (409, "invite_closed")
        assert ben.everything("/invites", status="pending") == []
        assert [found["status"] for found in ben.everything("/invites", status="expired")] == [
            "expired"
        ]


def test_boxes_cost_a_fixed_number_of_queries(ana, ben, cleo, django_assert_num_queries):
    sent, received = invite(ana, to=["ben"]), invite(cleo, to=["ana"])
    invite(ben, to=["cleo"])
    for box, expected in [("sent", [sent]), ("received", [received]), ("", [received, sent])]:
        with django_assert_num_queries(3):
            assert [f"/invites/{i['id']}" for i in ana.everything("/invites", box=box)] == expected


def test_removing_a_user_ends_their_invites(ana, ben):
    paths = invite(ben, to=["ana"]), invite(ana, "pig", to=["ben"])
    removal.ban(user=ben.user)
    assert [ana.fetch(path)["status"] for path in paths] == ["cancelled", "declined"]


@pytest.mark.parametrize(
    ("options", "guest", "ranked"),
    [
        ({"bust": "any_one", "winning_score": "100"}, "full", True),
        ({"winning_score": 50}, "full", False),
        ({"casual": True}, "full", False),
        ({}, "guest", False),
    ],
)
def test_what_makes_a_game_ranked(ana, options, guest, ranked):
    game = start_game("pig", ana, Api.new_user(kind=guest), options=options)
    assert ana.game(game)["ranked"] is ranked


def test_pending_invites_are_capped(limits, ana, ben):
    limits.CAPS = limits.CAPS | {"pending invites": 1}
    invite(ana, to=["ben"])
    assert ana.send_json("/invites", 429, kind="pig", to=["ben"])["code"] == "limit_reached"


def test_two_people_who_invite_each_other_at_once_get_one_game(transactional_db):
    ana, ben = Api.new_user("ana"), Api.new_user("ben")
    paths = at_once(partial(invite, ana, to=["ben"]), partial(invite, ben, to=["ana"]))
    assert paths[0] == paths[1]
    assert (Invite.objects.get().status, Game.objects.count()) == ("started", 1)


def test_guests_who_accept_at_once_start_one_game(transactional_db):
    host, *guests = (Api.new_user() for _ in range(5))
    path = invite(host, to=[guest.name for guest in guests])
    at_once(*(partial(guest.send_json, f"{path}/accept") for guest in guests * 2))
    assert Game.objects.count() == 1


def test_a_removed_user_is_never_left_in_a_game_that_was_starting(transactional_db):
    for _ in range(5):
        host, guest = Api.new_user(), Api.new_user()
        path = invite(host, to=[guest.name])
        at_once(partial(guest.post, f"{path}/accept"), partial(removal.ban, user=host.user))
    assert not Game.objects.filter(status="active").exists()
